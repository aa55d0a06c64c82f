// The order of a module's sections, and of what is in a function. Makes functions and blocks.
#include "ir/validate/rules/operations.h"
#include "ir/validate/words/coverage.h"

typedef enum Section {
    CAPABILITIES,
    EXTENSIONS,
    IMPORTS,
    MEMORY_MODEL,
    ENTRY_POINTS,
    MODES,
    SOURCES,
    NAMES,
    PROCESSES,
    DECORATIONS,
    GLOBALS,
    DECLARATIONS,
    DEFINITIONS,
} Section;

typedef enum Position { IN_SIGNATURE, AMONG_VARIABLES, AMONG_PHIS, IN_CODE } Position;

typedef struct Placer {
    Checker *checker;
    Section section;
    Position position;
    Body *body, *next_body;
    BasicBlock *block, *next_block;
    bool has_memory_model;
} Placer;

static Section section_of(const Instruction *inst) {
    switch (inst->op) {
    case SpvOpCapability: return CAPABILITIES;
    case SpvOpExtension: return EXTENSIONS;
    case SpvOpExtInstImport: return IMPORTS;
    case SpvOpMemoryModel: return MEMORY_MODEL;
    case SpvOpEntryPoint: return ENTRY_POINTS;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId: return MODES;
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
    case SpvOpString: return SOURCES;
    case SpvOpName:
    case SpvOpMemberName: return NAMES;
    case SpvOpModuleProcessed: return PROCESSES;
    case SpvOpTypeForwardPointer: return GLOBALS;
    default:
        return is(inst, IS_ANNOTATION)           ? DECORATIONS
               : is(inst, IS_TYPE | IS_CONSTANT) ? GLOBALS
                                                 : DECLARATIONS;
    }
}

static bool is_line(const Instruction *inst) {
    return inst->op == SpvOpLine || inst->op == SpvOpNoLine;
}

static bool may_be_global_or_local(const Instruction *inst) {
    return is_line(inst) || inst->op == SpvOpVariable || inst->op == SpvOpUndef ||
           is_extended(inst);
}

static const char out_of_order[] = "section-order: it is out of the order of a module's sections";
static const char outside_block[] = "in-block: it must be in a block of a function";

static Breach take_declaration(Placer *placer, Instruction *inst) {
    Checker *checker = placer->checker;
    switch (inst->op) {
    case SpvOpExtInstImport: {
        Details *details = details_for(checker, inst);
        details->set = instruction_set_named(text_at(inst, 0), &details->set_version);
        return NULL;
    }
    case SpvOpMemoryModel:
        if (placer->has_memory_model)
            return "memory-model: a module has just one OpMemoryModel";
        placer->has_memory_model = true;
        checker->addressing = (SpvAddressingModel)word(inst, 0);
        checker->memory_model = (SpvMemoryModel)word(inst, 1);
        checker->restricts_pointers = checker->addressing != SpvAddressingModelPhysical32 &&
                                      checker->addressing != SpvAddressingModelPhysical64 &&
                                      !relaxes(checker, RELAX_LOGICAL_POINTER | RELAX_FOR_HLSL);
        return NULL;
    case SpvOpSourceContinued:
        return inst[-1].op == SpvOpSource || inst[-1].op == SpvOpSourceContinued
                   ? NULL
                   : "source-continued: it must follow the source that it continues";
    case SpvOpTypeForwardPointer: inst->ids[0]->facts |= IS_FORWARD_POINTER; return NULL;
    default: return NULL;
    }
}

static Breach place_global(Placer *placer, Instruction *inst, Section section) {
    if (section < placer->section)
        return out_of_order;
    if (section > MEMORY_MODEL && !placer->has_memory_model)
        return "memory-model: OpMemoryModel must come before it";
    if (is_extended(inst) &&
        (!is(inst, IS_NON_SEMANTIC | IS_DEBUG_INFO) || is_local_debug_info(inst)))
        return outside_block;
    placer->section = section;
    return take_declaration(placer, inst);
}

static Breach begin_function(Placer *placer, Instruction *inst) {
    if (placer->body)
        return "function-end: the function before it has no OpFunctionEnd";
    Body *body = placer->body = placer->next_body++;
    body->signature =
        (BasicBlock){.body = body, .dominance_first = 1, .dominance_last = UINT32_MAX};
    body->def = inst;
    body->blocks = placer->next_block;
    body->max_vertices = body->max_primitives = UINT32_MAX;
    inst->block = &body->signature;
    placer->position = IN_SIGNATURE;
    return NULL;
}

static Breach place_frame(Placer *placer, Instruction *inst) {
    Body *body = placer->body;
    if (!body)
        return "in-function: it must be in a function";
    if (placer->block)
        return "block-end: the block before it has no terminator";
    if (inst->op == SpvOpFunctionParameter) {
        placer->position = IN_SIGNATURE;
        return body->block_count ? "parameter-order: parameters come before the first block" : NULL;
    }
    if (inst->op == SpvOpFunctionEnd) {
        body->end = inst;
        placer->body = NULL;
        return !body->block_count && placer->section == DEFINITIONS
                   ? "declaration-order: functions without a body come before all others"
                   : NULL;
    }
    inst->block = placer->block = placer->next_block++;
    *placer->block = (BasicBlock){.body = body, .label = inst, .index = body->block_count++};
    placer->position = placer->position == IN_SIGNATURE ? AMONG_VARIABLES : AMONG_PHIS;
    return NULL;
}

static Breach place_in_block(Placer *placer, Instruction *inst) {
    if (!placer->block)
        return outside_block;
    if (inst->op == SpvOpPhi)
        return placer->position == AMONG_PHIS
                   ? NULL
                   : "phi-order: phis come first in their block, which is not the function's first";
    if (inst->op == SpvOpVariable)
        return placer->position == AMONG_VARIABLES
                   ? NULL
                   : "variable-order: variables come first in their function's first block";
    placer->position = IN_CODE;
    if (inst->op == SpvOpLoopMerge || inst->op == SpvOpSelectionMerge) {
        uint32_t next = inst + 1 != placer->checker->end ? inst[1].op : SpvOpNop;
        placer->block->merge = inst;
        if (next != SpvOpBranchConditional &&
            next != (inst->op == SpvOpLoopMerge ? SpvOpBranch : SpvOpSwitch))
            return "merge-order: it must come right before a branch of its kind";
    } else if (grammar_opcode(inst->op)->traits & TRAIT_TERMINATOR) {
        placer->block->terminator = inst;
        placer->block = NULL;
    }
    return NULL;
}

static Breach place_extended(Placer *placer, Instruction *inst) {
    if (is(inst, IS_DEBUG_INFO)) {
        if (!is_local_debug_info(inst))
            return "debug-order: this debug information belongs among the globals";
        placer->position = is(inst, IS_NON_SEMANTIC) ? IN_CODE : placer->position;
        return placer->body ? NULL : outside_block;
    }
    return is(inst, IS_NON_SEMANTIC) && !placer->body ? NULL : place_in_block(placer, inst);
}

static Breach place_local(Placer *placer, Instruction *inst) {
    if (inst->op == SpvOpFunction)
        return begin_function(placer, inst);
    inst->block = placer->block ? placer->block : placer->body ? &placer->body->signature : NULL;
    if (inst->op == SpvOpFunctionParameter || inst->op == SpvOpFunctionEnd)
        return place_frame(placer, inst);
    placer->section = DEFINITIONS;
    if (inst->op == SpvOpLabel)
        return place_frame(placer, inst);
    if (is_extended(inst))
        return place_extended(placer, inst);
    return is_line(inst) ? NULL : place_in_block(placer, inst);
}

static Breach place(Placer *placer, Instruction *inst) {
    Checker *checker = placer->checker;
    Section section = section_of(inst);
    if (placer->section > GLOBALS)
        return section > GLOBALS ? place_local(placer, inst) : out_of_order;
    if (section > GLOBALS && may_be_global_or_local(inst))
        section = GLOBALS;
    if (section >= GLOBALS && placer->section < GLOBALS)
        checker->globals = inst;
    Breach found = place_global(placer, inst, section);
    if (found || section <= GLOBALS)
        return found;
    checker->functions = inst;
    return place_local(placer, inst);
}

void lay_out_module(Checker *checker, const Definitions *definitions) {
    checker->globals = checker->functions = checker->end;
    checker->bodies = NEW_ARRAY(checker->scratch, Body, checker->body_count);
    Placer placer = {.checker = checker, .next_body = checker->bodies};
    placer.next_block = UNINITIALIZED_ARRAY(checker->scratch, BasicBlock, checker->block_count);
    bool is_decoded = true, is_in_order = true;
    for (Instruction *inst = checker->first; inst != checker->end && !checker->is_lost; inst++) {
        if (!is_covered(inst->op))
            give_up(checker, inst, "the instruction", opcode_name(inst->op));
        else if (!report(checker, inst, decode_instruction(checker, definitions, inst)))
            is_decoded = false;
        else if (is_decoded && is_in_order && !checker->is_lost)
            is_in_order = report(checker, inst, place(&placer, inst));
    }
    checker->judgement.is_decoded = is_decoded && !checker->is_lost;
    if (is_decoded && is_in_order && !placer.has_memory_model)
        report(checker, NULL, "memory-model: the module has no OpMemoryModel");
    else if (is_decoded && is_in_order && placer.body)
        report(checker, placer.body->def, "function-end: it has no OpFunctionEnd");
    checker->is_broken = checker->judgement.validity == VALIDITY_INVALID;
}
