// A module: sections of global instructions, and functions made of blocks.
#pragma once

#include "ir/base/context.h"
#include "ir/core/inst.h"
#include "ir/grammar/environment.h"

typedef struct Cfg Cfg;
typedef struct HostChanges HostChanges;
typedef struct InternTable InternTable;

typedef VECTOR(Block *) BlockVector;
typedef VECTOR(Function *) FunctionVector;

// A list of instructions. Sections and parameter lists are blocks too, without a label, so that
// one set of functions edits them all.
struct Block {
    Inst *first, *last; // in a basic block, `last` is the terminator
    Inst *label;
    Inst *merge;        // its OpSelectionMerge or OpLoopMerge, which is not in the list
    Function *function; // NULL for a section
    Module *module;
    Block *prev, *next;
    Block *gathered_into; // cfg_edit.c's

    // The rest is the work of function_cfg, and stale once control flow has changed.
    Block **predecessors; // distinct, in order, those that never run included
    uint32_t predecessor_count;
    uint32_t order;   // its place in Cfg.blocks, or NOT_IN_CFG
    Block *dominator; // the immediate one; NULL for the entry and for blocks that never run
    Block *first_dominated, *next_dominated; // the dominator tree, children in order
    uint32_t dominance_first, dominance_last;
    uint32_t first_target;
    Block *construct; // header of the innermost construct around it; never itself
    Block *loop;      // header of the innermost loop around it; never itself
    Block *breakable; // header of the innermost loop or switch around it; never itself
    Block *merge_of;  // the header whose merge block it is
    uint16_t depth;   // of constructs around it
    bool reachable;
    bool in_continue; // within the continue construct of any loop around it
};

struct Function {
    Inst *def;           // the OpFunction, whose block is `signature`
    Block signature;     // lists the parameters
    Block *first, *last; // both NULL for an imported function
    Inst *end;
    Block *preamble; // what stood between it and the function before, until editing begins
    Module *module;
    Function *prev, *next;
    Cfg *cfg;
    uint32_t visit_mark; // call_graph.c's
    bool cfg_is_current;
    bool blocks_need_ordering;
};

typedef enum Section {
    SECTION_CAPABILITIES,
    SECTION_EXTENSIONS,
    SECTION_IMPORTS,
    SECTION_MEMORY_MODEL,
    SECTION_ENTRY_POINTS,
    SECTION_CONDITIONAL_ENTRY_POINTS,
    SECTION_EXECUTION_MODES,
    SECTION_SOURCES,      // OpString, OpSource and their kin
    SECTION_PROCESSED,    // OpModuleProcessed
    SECTION_ALIAS_SCOPES, // which decorations may name
    SECTION_GLOBALS,      // types, constants, variables; settling puts definitions before uses
    SECTION_TRAILER,      // non-semantic instructions and graphs that follow the functions
    SECTION_COUNT,
} Section;

typedef struct AnnotationList {
    Annotation *first, *last;
} AnnotationList;

struct Module {
    Context *context;
    Arena *arena, *scratch; // the context's

    uint32_t version, generator, schema;
    uint32_t next_id;
    uint32_t max_id_bound; // ids are renumbered on output when they pass it
    uint32_t inst_count;   // ever created; above every Inst.index
    uint32_t last_mark;
    Inst *slab, *slab_end; // room for the next instructions
    Block *spare_blocks;
    uint32_t spare_block_count;

    Block sections[SECTION_COUNT];
    Function *first_function, *last_function;
    AnnotationList names, decorations; // in the order written
    const Location *final_location;    // line markers that end the input

    // Until module_begin_editing, the module keeps every accident of its encoding.
    bool edited;
    bool has_debug_info; // lines, scopes or notes
    bool has_decoration_groups;
    bool has_decoration_ids; // any decoration whose parameters are ids
    bool has_volatile;       // any Volatile or Coherent decoration
    bool has_shared_outputs; // a stage whose invocations see each other's outputs
    InternTable *interned_types, *interned_constants;
    HostChanges *host_changes; // what the host program must do differently; NULL if nothing
};

Module *module_create(Context *context);

static inline uint32_t module_new_mark(Module *module) {
    return ++module->last_mark;
}

static inline Block *module_globals(Module *module) {
    return &module->sections[SECTION_GLOBALS];
}

static inline Module *inst_module(const Inst *inst) {
    return inst->block->module;
}

// The function that an instruction is in or, for an OpFunction, that it defines. NULL for a global.
static inline Function *inst_function(const Inst *inst) {
    return inst->block->function;
}

static inline bool inst_is_global(const Inst *inst) {
    return !inst->block->function;
}

// Appends a function with a parameter for each that its type lists, and no block.
Function *function_create(Module *module, Inst *function_type);
// Appends a function round an OpFunction that exists already. It has no `end` yet.
Function *function_adopt(Module *module, Inst *def);
void function_remove(Function *function);
// function_update_type must follow. The function's calls are the caller's to update.
Inst *parameter_append(Function *function, Inst *type);
void function_update_type(Function *function, Inst *return_type);
uint32_t function_count_insts(const Function *function);

// Adds an empty block after `after`, or last if that is NULL. Only the entry's place matters.
Block *block_create(Function *function, Block *after);
Block *block_adopt(Function *function, Block *after, Inst *label);
void block_link(Function *function, Block *after, Block *block);
void block_unlink(Block *block);
// Removes a block and all in it. Phis and branches elsewhere that name it are the caller's.
void block_remove(Block *block);
// The first instruction that is neither a phi nor a variable.
Inst *block_body(const Block *block);
bool block_has(const Block *block, uint32_t any_of_traits);

static inline bool block_is_removed(const Block *block) {
    return !block->function;
}

static inline void function_invalidate_cfg(Function *function) {
    function->cfg_is_current = false;
    function->blocks_need_ordering = true;
}

// Iteration. A body may remove any instruction, block or function, and may move the current
// instruction. It does not meet instructions that it inserts next to the current one.

static inline Inst *inst_skip_removed(Inst *inst) {
    while (inst && inst_is_removed(inst))
        inst = inst->next;
    return inst;
}

static inline Block *block_next(const Block *block) {
    Block *next = block->next;
    prefetch_beside(block, PREFETCH_DISTANCE / 2 * (intptr_t)sizeof(Block));
    while (next && block_is_removed(next))
        next = next->next;
    return next;
}

static inline Function *function_next(const Function *function) {
    Function *next = function->next;
    while (next && inst_is_removed(next->def))
        next = next->next;
    return next;
}

#define FOR_EACH_INST_WHILE(inst, block, condition)                                                \
    for (Inst *inst = (block)->first, *inst##_next = NULL;                                         \
         inst && (condition) &&                                                                    \
         (inst_prefetch(inst, PREFETCH_DISTANCE), inst##_next = inst->next, true);                 \
         inst = inst_skip_removed(inst##_next))

#define FOR_EACH_INST(inst, block) FOR_EACH_INST_WHILE (inst, block, true)
#define FOR_EACH_PHI(phi, block) FOR_EACH_INST_WHILE (phi, block, phi->op == SpvOpPhi)
#define FOR_EACH_PARAMETER(parameter, function) FOR_EACH_INST (parameter, &(function)->signature)
#define FOR_EACH_GLOBAL(inst, module) FOR_EACH_INST (inst, module_globals(module))
#define FOR_EACH_ENTRY_POINT(entry, module)                                                        \
    FOR_EACH_INST (entry, &(module)->sections[SECTION_ENTRY_POINTS])

// The body may remove only the current instruction.
#define FOR_EACH_INST_REVERSE(inst, block)                                                         \
    for (Inst *inst = (block)->last, *inst##_prev = NULL;                                          \
         inst && (inst##_prev = inst->prev, true); inst = inst##_prev)

#define FOR_EACH_FUNCTION(function, module)                                                        \
    for (Function *function = (module)->first_function; function;                                  \
         function = function_next(function))

// When a pass starts, this order puts every block after its dominators.
#define FOR_EACH_BLOCK(block, function)                                                            \
    for (Block *block = (function)->first; block; block = block_next(block))

// `break` does not leave these two: they are nested loops.
#define FOR_EACH_FUNCTION_INST(inst, function)                                                     \
    FOR_EACH_BLOCK (inst##_block, function)                                                        \
        FOR_EACH_INST (inst, inst##_block)
#define FOR_EACH_MODULE_INST(inst, module)                                                         \
    FOR_EACH_FUNCTION (inst##_function, module)                                                    \
        FOR_EACH_FUNCTION_INST (inst, inst##_function)

// The global variables of a storage class, in order.
InstVector global_variables_in(Module *module, SpvStorageClass storage_class);
InstVector globals_where(Module *module, bool (*is_wanted)(const Inst *global));

// Calls `rewrite` on each instruction in a function, and returns whether any call did.
bool rewrite_each_inst(Module *module, bool (*rewrite)(Inst *inst));

Inst *function_first_variable(const Function *function);
Inst *function_next_variable(const Inst *variable);
Inst *module_next_variable(Module *module, const Inst *variable);

#define FOR_EACH_LOCAL_VARIABLE(variable, function)                                                \
    for (Inst *variable = function_first_variable(function), *variable##_next = NULL;              \
         variable && (variable##_next = function_next_variable(variable), true);                   \
         variable = variable##_next)

// Every OpVariable, global ones first. The body may remove or move only the current one.
#define FOR_EACH_VARIABLE(variable, module)                                                        \
    for (Inst *variable = module_next_variable(module, NULL), *variable##_next = NULL;             \
         variable && (variable##_next = module_next_variable(module, variable), true);             \
         variable = variable##_next)
