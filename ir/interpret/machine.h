// The interpreter's state, and what its files call in one another.
//
// Shaders cannot recurse, so each instruction and variable has a fixed place among an invocation's
// cells. Nothing here trusts an operand's type or size: a run that cannot go on is stopped.
#pragma once

#include "ir/analysis/stages.h"
#include "ir/host/assumptions.h"
#include "ir/interpret/world.h"

enum {
    MAX_CELLS = 1 << 22, // in one invocation
    MAX_CELLS_IN_ALL = 1 << 25,
    MAX_INVOCATIONS = 1 << 12,
    MAX_SUBGROUP_SIZE = 64,
    QUAD_SIZE = 4,
    CELLS_PER_STEP = 8,
};

typedef struct Feed Feed;
typedef struct Shape Shape;
typedef struct Step Step;

typedef struct Member {
    const Shape *shape;
    uint32_t first_cell;
    uint64_t offset;
    uint32_t matrix_stride;
    bool row_major, is_volatile;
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

    // A cooperative matrix is dealt out row by row, `length` elements to each of its holders.
    uint32_t matrix_rows, matrix_columns, holders;
    uint32_t block_count;             // the Block structs that it is, or is an array of
    uint32_t sources;                 // of its length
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
    bool is_per_primitive, is_per_vertex;
    uint64_t capture; // its offset as a CAPTURED_OUTPUT, or 0
} Wire;

typedef VECTOR(Wire) WireVector;

// What the machine knows of an instruction.
typedef struct InstSlot {
    const Shape *shape; // of its result; for a type, of itself
    Cell *constant;     // its value, if that is the same everywhere
    uint32_t
        first_cell;    // otherwise. A loop's label has its trip there, a function its being active.
    const Step *start; // of a label
    uint32_t sources;  // of a constant, or of a type's lengths
    uint8_t handler;   // the first that may know how to execute it
    bool visited;
} InstSlot;

typedef enum InvocationState {
    RUNNING,
    AT_SUBGROUP_OPERATION,
    AT_BARRIER,
    ENDED,
    BACK_FROM_CALLBACK
} InvocationState;

typedef struct Invocation {
    uint32_t index; // in its workgroup
    InvocationState state;
    const Step *next;
    const Step *waiting_at;
    VECTOR(const Step *) calls; // NULL for a callback
    VECTOR(uint64_t) position;  // while it waits at a subgroup operation
    Cell *cells;
    uint64_t steps;
    uint32_t event_count;
    bool is_discarded;
    bool is_helper; // it runs only for its neighbours' derivatives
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
    const Feed *feed; // NULL where the inputs are made up
    Cell workgroup[3], workgroup_count[3];
    uint32_t helpers;     // a bit for each fragment of a quad that starts as one
    uint64_t noise;       // unless 0, seeds errors of the size that a tolerance is for
    bool whole_workgroup; // rather than a few of its invocations
    bool in_quads;        // fragments meet at each derivative
    bool in_company;      // there are several invocations in any stage
    bool in_reverse;      // the order in which invocations take turns
    bool records_prints;
} Launch;

// The latest trial that went one way at a branch, and how near to that the current one has come.
typedef struct Way {
    uint32_t taken_in, missed_in;
    uint32_t distance, sources;
} Way;

// What trials of the original have done, by Inst.index: of a terminator, a label or a store.
typedef struct Trace {
    Way (*ways)[2]; // a label or a store has the first; a switch has only sources there
    uint32_t trial;
    uint32_t trouble;        // the sources of what became undefined
    uint32_t sizes_accepted; // while the module was loaded
    uint32_t latest_sources; // of a branch
    bool has_close_call;     // a comparison of floats that a small error could tip
} Trace;

static inline void note_miss(Trace *trace, Way *way, const Cell *selector) {
    if (selector->sources && (way->missed_in != trace->trial || selector->detail < way->distance))
        *way = (Way){way->taken_in, trace->trial, selector->detail, selector->sources};
}

// The two ways of a store.
enum { STORED_DEFINED, STORED_NONZERO };

// Of a branch or a select.
static inline void note_choice(Trace *trace, const Inst *inst, const Cell *condition) {
    bool is_false = !(condition->bits & 1);
    trace->ways[inst->index][is_false].taken_in = trace->trial;
    note_miss(trace, &trace->ways[inst->index][!is_false], condition);
}

static inline Trace trace_create(Arena *arena, const Module *module) {
    return (Trace){.ways = arena_alloc(arena, module->inst_count * sizeof(Way[2]))};
}

typedef struct VolatileAccess {
    Granule *granule;
    uint32_t invocation;
    uint8_t kind; // its word in the granule, and whether it stores
} VolatileAccess;

// What a run did that is no result, but that the changed module may not start or stop doing.
typedef struct Conduct {
    const char *race; // the first one's kind of memory
    bool has_atomics;
    bool has_divergent_descriptor, spoiled_derivative, confuses_images;
    VECTOR(VolatileAccess) volatile_accesses;
    uint64_t volatile_workgroup_loads;
} Conduct;

// What the helpers in a quad give to the derivative that is being taken.
typedef struct Neighbours {
    uint64_t values[8];
    uint32_t next;
    bool are_absent, are_excused;
} Neighbours;

typedef struct Machine {
    // Given.
    Arena *arena;
    const Inst *entry;
    const PinnedConstant *constants;
    const uint32_t *constant_sources; // for each of them; may be NULL
    uint32_t constant_count;
    Cell subgroup_size;
    double tolerance;
    const HostChanges *host_changes;  // may be NULL
    bool is_changed;                  // the module that they led to, not the original
    bool links_inputs, links_outputs; // to the stages before and after it, in a pipeline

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
    uint32_t workgroup_size[3], workgroup_size_sources;
    bool has_barriers, has_subgroup_operations, has_derivatives, has_matrices;
    bool runs_per_sample;
    bool picks_descriptors;           // by an index that must be uniform
    bool runs_in_lockstep;            // as maximal reconvergence lets a shader see
    uint32_t rounds_to_zero, flushes; // the widths of floats that do, ored together

    // Of the current run.
    Launch launch;
    Side side;
    Cell *workgroup_cells;
    Cell *spare_cells;
    uint32_t spare_cell_count;
    Invocation *invocation;
    Invocation **released; // room for those that a barrier lets go
    const Inst *inst;      // that is being executed
    uint64_t steps, step_limit, invocation_step_limit;
    Trace *trace;
    Conduct conduct;
    Touch *workgroup_touches;
    uint64_t load_steps; // of the current trial
    uint32_t runs;
    uint32_t epoch; // changes at each barrier, and between runs
    Neighbours neighbours;
    Cell callback_result;
    uint64_t mesh_vertex_count, mesh_primitive_count;
    jmp_buf *on_stop;
    Outcome outcome, load_outcome;
    const char *reason; // for any outcome but OUTCOME_FINISHED

    // invocation_call, for the handlers that re-enter the loop that called them.
    Cell (*call_back)(struct Machine *machine, const Inst *function, const Value *arguments,
                      uint32_t count);
} Machine;

// machine.c

// Both leave a reason in the machine unless they return OUTCOME_FINISHED.
Outcome machine_load(Machine *machine);
Outcome machine_run(Machine *machine, const Launch *launch, Side side, uint64_t step_limit);

static inline uint32_t subgroup_size(const Machine *machine) {
    return (uint32_t)machine->subgroup_size.bits;
}

static inline void note_trouble(Machine *machine, uint32_t sources) {
    machine->trace->trouble |= sources;
}

_Noreturn void machine_stop(Machine *machine, Outcome outcome, const char *format, ...)
    PRINTF_LIKE(3, 4);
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
// For the original, the channels of an image that the changed module has in a wider format; else 0.
uint32_t resource_narrow_channels(const Machine *machine, Address address);
bool clips_in_fragments(const Machine *machine);
bool is_assumed(const Machine *machine, uint32_t assumption);
PortName port_origin(const Machine *machine, PortName name, bool is_output);

// interface.c

void interface_add(Machine *machine, uint32_t index, bool is_output);
void interface_fill_inputs(Machine *machine);
void interface_record_outputs(Machine *machine, Residence residence, uint32_t event);

// built_ins.c

Cell built_in_value(const Machine *machine, SpvBuiltIn built_in, uint32_t component, Leaf leaf);

// Fills the buffer that may stand for some of the original's built-ins.
void draw_parameters_fill(Machine *machine);

// Each handler returns false, having done nothing, for an instruction that is not its own.
typedef bool Handler(Machine *machine, const Inst *inst);
Handler execute_cooperative, execute_tensor, execute_arithmetic, execute_composite, execute_memory,
    execute_atomic, execute_image, execute_derivative, execute_event, execute_interpolation,
    execute_opaque;

// handlers.c
void execute(Machine *machine, const Inst *inst);

// control.c
// Runs a function that returns a scalar, within the current invocation.
Cell invocation_call(Machine *machine, const Inst *function, const Value *arguments,
                     uint32_t count);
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
Cell pointer_to_part(const Machine *machine, Cell pointer, const Shape *shape, uint32_t index);
uint64_t runtime_length(Machine *machine, Cell pointer, const Shape *shape);
Address pointer_address(const Machine *machine, Cell pointer);
// Reads or writes a scalar of a buffer or an image, and minds who else does.
void access_world(Machine *machine, Address address, Leaf leaf, Cell *cell, bool stores,
                  bool is_volatile);
// Tells the trace that the current instruction has stored a result.
void note_store(Machine *machine, Value value);

// races.c
void touch(Machine *machine, Touch *touch, bool stores, const char *memory);

// volatiles.c
void note_volatility(Machine *machine, Address address, bool stores, bool is_volatile);
// NULL, or how the changed module's volatile accesses differ in count or order.
const char *volatile_difference(const Machine *original, const Machine *changed);

// cooperative.c
bool is_collective(const Inst *inst);
bool has_workgroup_scope(const Machine *machine, const Inst *collective);
// `holders` has an entry for each invocation of the scope: NULL for those that take no part.
void execute_collective(Machine *machine, const Inst *inst, Invocation *const *holders,
                        uint32_t count);
// The row and column of one of the current invocation's elements. False for one that only pads.
bool matrix_position(const Machine *machine, const Shape *shape, uint32_t element,
                     uint32_t position[2]);
// An element that lies some bytes past a pointer, in memory of whatever type.
void access_matrix_element(Machine *machine, const Inst *inst, uint64_t offset, Value element,
                           bool stores);

// tensors.c
enum { TENSOR_CELLS = 26 };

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
    bool is_colour; // its floats have the range of the trial's textures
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
