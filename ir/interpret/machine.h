// The interpreter's state, and what its files call in one another.
//
// Shaders cannot recurse, so each instruction and variable has a fixed place among an invocation's
// cells. Nothing here trusts an operand's type or size: a run that cannot go on is stopped.
#pragma once

#include "ir/analysis/stages.h"
#include "ir/host/assumptions.h"
#include "ir/interpret/world.h"

enum {
    MAX_CELLS = 1 << 22, // in one value, and in all invocations together
    MAX_INVOCATIONS = 1 << 12,
    MAX_SUBGROUP_SIZE = 64,
    QUAD_SIZE = 4,
};

typedef struct Shape Shape;

typedef struct Member {
    const Shape *shape;
    uint32_t first_cell;
    uint64_t offset;
    uint32_t matrix_stride;
    bool row_major;
} Member;

// A type, with its specialized lengths and its layout worked out.
struct Shape {
    const Inst *type;
    uint32_t cell_count; // stops counting above MAX_CELLS
    uint32_t length;     // of a composite; 0 for a runtime array
    const Shape *element;
    Member *members;
    Leaf leaf;             // of a leaf, or of the components of a vector or a matrix
    uint8_t rows, columns; // both 0 unless it fits a Numeric
    bool is_leaf;
    uint32_t block_count;             // the Block structs that it is, or is an array of
    uint64_t size, alignment, stride; // in bytes; as in C where no decoration says
};

typedef struct Value {
    Cell *cells;
    const Shape *shape;
} Value;

typedef enum Residence {
    IN_INVOCATION,  // a pointer counts cells
    IN_WORKGROUP,   // the same
    IN_WORLD_CELLS, // the same, and each has eight bytes of the world
    IN_WORLD_BYTES, // a pointer counts bytes
    IN_DESCRIPTORS, // a pointer counts handles
} Residence;

// What a pointer points into.
typedef struct Object {
    const Inst *variable;
    const Shape *shape;
    Residence residence;
    SpvStorageClass storage_class;
    uint32_t first_cell;
    Address address;
} Object;

// The objects that are no variable.
enum { OBJECT_NONE, OBJECT_PHYSICAL, FIRST_VARIABLE_OBJECT };

// One scalar of an input or an output.
typedef struct Wire {
    PortName name;
    Leaf leaf;
    uint32_t object, cell;
    uint32_t interpolation; // a bit for each SpvDecoration of that kind
    bool is_per_primitive;
} Wire;

typedef VECTOR(Wire) WireVector;

// What the machine knows of an instruction.
typedef struct InstSlot {
    const Shape *shape; // of its result; for a type, of itself
    Cell *constant;     // its value, if that is the same everywhere
    uint32_t
        first_cell;  // otherwise. A loop's label has its trip there, a function its being active.
    uint8_t handler; // the first that may know how to execute it
    bool visited;
} InstSlot;

typedef enum InvocationState { RUNNING, AT_SUBGROUP_OPERATION, AT_BARRIER, ENDED } InvocationState;

typedef struct Invocation {
    uint32_t index; // in its workgroup
    InvocationState state;
    const Inst *next;
    VECTOR(const Inst *) calls;
    VECTOR(uint64_t) position; // while it waits at a subgroup operation
    Cell *cells;
    uint32_t event_count;
    bool is_discarded;
    bool lacks_neighbours; // at its latest derivative
} Invocation;

typedef enum Outcome {
    OUTCOME_FINISHED,
    OUTCOME_UNDEFINED,
    OUTCOME_TOO_LONG,
    OUTCOME_UNSUPPORTED,
} Outcome;

// How a run is set up. Both sides of a trial get the same.
typedef struct Launch {
    World *world;
    uint32_t workgroup[3], workgroup_count[3];
    uint32_t subgroup_size;
    bool whole_workgroup; // rather than a few of its invocations
    bool in_quads;        // fragments meet at each derivative
    bool in_reverse;      // the order in which invocations take turns
    bool records_prints;
} Launch;

typedef struct Machine {
    // Given.
    Arena *arena;
    const Inst *entry;
    const PinnedConstant *constants;
    uint32_t constant_count;
    const HostChanges *host_changes; // may be NULL
    bool is_changed;                 // the module that they led to, not the original

    // The work of machine_load.
    Module *module;
    SpvExecutionModel stage;
    Layouts layouts; // with the given constants
    InstSlot *slots; // by Inst.index
    FunctionVector functions;
    VECTOR(Object) objects;
    WireVector inputs, outputs;
    uint32_t result_object; // takes what the entry function returns
    uint32_t invocation_cell_count, workgroup_cell_count, constant_cell_count;
    uint32_t workgroup_size[3];
    bool has_barriers, has_subgroup_operations, has_derivatives;

    // Of the current run.
    Launch launch;
    Side side;
    Cell *workgroup_cells;
    Cell *spare_cells;
    uint32_t spare_cell_count;
    Invocation *invocation;
    uint64_t steps, step_limit;
    uint32_t *entered; // unless NULL, gets `trial` at the Inst.index of each label branched to
    uint32_t trial;
    bool spoiled_derivative;
    uint64_t mesh_vertex_count, mesh_primitive_count;
    jmp_buf *on_stop;
    Outcome outcome;
    const char *reason; // for any outcome but OUTCOME_FINISHED
} Machine;

// machine.c

// Both leave a reason in the machine unless they return OUTCOME_FINISHED.
Outcome machine_load(Machine *machine);
Outcome machine_run(Machine *machine, const Launch *launch, Side side, uint64_t step_limit);

_Noreturn void machine_stop(Machine *machine, Outcome outcome, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
_Noreturn void machine_refuse(Machine *machine, const Inst *inst);

// Room for a value, until the next call.
Cell *machine_spare_cells(Machine *machine, const Shape *shape);

static inline void machine_spend(Machine *machine, uint64_t steps) {
    machine->steps += steps;
    if (machine->steps > machine->step_limit)
        machine_stop(machine, OUTCOME_TOO_LONG, "it runs for too long");
}

static inline InstSlot *slot_of(const Machine *machine, const Inst *inst) {
    return &machine->slots[inst->index];
}

static inline Value value_of(Machine *machine, const Inst *inst) {
    const InstSlot *slot = slot_of(machine, inst);
    if (slot->constant)
        return (Value){slot->constant, slot->shape};
    if (!slot->first_cell || !inst->type || !machine->invocation)
        machine_refuse(machine, inst);
    return (Value){machine->invocation->cells + slot->first_cell, slot->shape};
}

static inline const Inst *id_operand(Machine *machine, const Inst *inst, uint32_t index) {
    if (index >= inst->operand_count || !operand(inst, index))
        machine_refuse(machine, inst);
    return operand(inst, index);
}

static inline Value operand_value(Machine *machine, const Inst *inst, uint32_t index) {
    return value_of(machine, id_operand(machine, inst, index));
}

// An undefined cell still has bits, and they are unlike what a shader would compute. So a changed
// module that lets one through is found out by its value.
#define UNDEFINED_CELL ((Cell){.bits = 0x4B5D4B5D4B5D4B5D, .undefined = true})

// A component of a scalar or a vector, cut to its width. Undefined past the last.
static inline Cell value_lane(Value value, uint32_t lane) {
    if (lane >= value.shape->cell_count)
        return UNDEFINED_CELL;
    Cell cell = value.cells[lane];
    cell.bits &= width_mask(value.shape->leaf.width);
    return cell;
}

static inline Cell operand_scalar(Machine *machine, const Inst *inst, uint32_t index) {
    return value_lane(operand_value(machine, inst, index), 0);
}

static inline const Shape *shape_part(const Shape *shape, uint32_t index) {
    return shape->members ? shape->members[index].shape : shape->element;
}

static inline uint64_t shape_part_cell(const Shape *shape, uint32_t index) {
    return shape->members ? shape->members[index].first_cell
                          : (uint64_t)index * shape->element->cell_count;
}

static inline Value value_part(Value value, uint32_t index) {
    return (Value){value.cells + shape_part_cell(value.shape, index),
                   shape_part(value.shape, index)};
}

// NULL for an untyped pointer.
static inline const Shape *pointee_shape(Machine *machine, const Inst *pointer) {
    if (!pointer->type || pointer->type->op != SpvOpTypePointer)
        return NULL;
    return slot_of(machine, pointer_pointee(pointer))->shape;
}

// shapes.c

// The shapes of the type's parts, and the value of its length, are loaded already.
const Shape *shape_create(Machine *machine, const Inst *type);

// program.c

void program_load(Machine *machine);

// objects.c

// Gives a variable its object, and returns a pointer to that.
Cell object_create(Machine *machine, const Inst *variable);
uint32_t object_create_in_invocation(Machine *machine, const Inst *owner, const Shape *shape,
                                     uint32_t first_cell);
uint32_t reserve_cells(Machine *machine, uint32_t *total, uint32_t count);
// For an object that is made of cells.
Value object_value(Machine *machine, const Object *object);
void object_initialize(Machine *machine, const Object *object);

// host_map.c

// The draw parameters' buffer is no binding of the original.
#define DRAW_PARAMETERS_ADDRESS ((Address){SPACE_OTHER, SpvStorageClassInput, 0, 0})

// What a resource of the module stands for in the original.
Address resource_address(const Machine *machine, Space space, const Inst *variable);
// Of an unsized array of descriptors; 0 if nothing is assumed.
uint32_t resource_assumed_length(const Machine *machine, Address address);
bool resource_is_view_of_cube(const Machine *machine, Address address);
bool is_assumed(const Machine *machine, uint32_t assumption);
PortName port_origin(const Machine *machine, PortName name, bool is_output);

// interface.c

void interface_add(Machine *machine, uint32_t index, bool is_output);
void interface_fill_inputs(Machine *machine);
void interface_record_outputs(Machine *machine, Residence residence, uint32_t event);

// built_ins.c

uint64_t built_in_value(const Machine *machine, SpvBuiltIn built_in, uint32_t component, Leaf leaf);

// Fills the buffer that may stand for some of the original's built-ins.
void draw_parameters_fill(Machine *machine);

// Each handler returns false, having done nothing, for an instruction that is not its own.
typedef bool Handler(Machine *machine, const Inst *inst);
Handler execute_arithmetic, execute_composite, execute_memory, execute_atomic, execute_image,
    execute_derivative, execute_event, execute_opaque;

// control.c

void execute(Machine *machine, const Inst *inst);
void invocation_start(Machine *machine);
// Runs the current invocation until it ends or must wait for others.
void invocation_resume(Machine *machine);

// values.c

void value_copy(Machine *machine, Value to, Value from);
void value_fill(Machine *machine, Value value, Cell cell);

// arithmetic.c

// Applies a core operation or, if `op` is SpvOpExtInst, `glsl` to two scalars.
Cell combine_scalars(SpvOp op, enum GLSLstd450 glsl, Leaf leaf, Cell a, Cell b);

// memory.c

// The first cell of a pointer operand, with its object filled in if it is physical.
Cell pointer_operand(Machine *machine, const Inst *inst, uint32_t index);
void memory_load(Machine *machine, Cell pointer, Value to);
void memory_store(Machine *machine, Cell pointer, Value from);
Address handle_address(Cell handle);

// subgroup.c

bool is_subgroup_operation(const Inst *inst);
// `active` has an entry for each lane of the subgroup: NULL for those that take no part.
void execute_subgroup(Machine *machine, const Inst *inst, Invocation *const *active);

// opaque.c

// Sums up values, for the operations that are modelled rather than computed.
typedef struct Digest {
    const Inputs *inputs;
    uint64_t hash;
    double phase; // takes the floats of an inexact trial, so that near values give near results
    bool undefined;
} Digest;

Digest digest_start(const Machine *machine, uint64_t operation);
void digest_float(Digest *digest, double value);
Digest digest_operands(Machine *machine, const Inst *inst);
// The part of the result that is numbered `lane`. Floats are from 0 to 1, and integers small.
Cell digest_result(const Digest *digest, uint32_t lane, Leaf leaf);
void digest_fill(const Digest *digest, Value value, uint32_t first_lane);
// What a pointer operand holds, in the spare cells.
Value load_pointee(Machine *machine, const Inst *inst, uint32_t index);

// events.c

void record_event(Machine *machine, const Inst *inst);
void record_ending(Machine *machine, SpvOp op);
