// Gives each instruction that was read its place: a section, a block, or its neighbour's debug
// information.

#include "ir/base/limits.h"
#include "ir/binary/reading.h"
#include "ir/core/debug_info.h"
#include "ir/core/operands.h"

// The parts of a module, in the order that they must come.
typedef enum Stage {
    STAGE_NAMES = SECTION_SOURCES + 1,
    STAGE_PROCESSED,
    STAGE_DECORATIONS,
    STAGE_GLOBALS,
    STAGE_FUNCTIONS,
} Stage;

static void enter_stage(Placer *placer, uint32_t stage) {
    if (stage < placer->stage)
        reader_fail(placer->reader, "the instruction is out of the order of a module's sections");
    placer->stage = stage;
}

void place_annotation(Placer *placer, uint32_t op) {
    enter_stage(placer, op == SpvOpName || op == SpvOpMemberName ? STAGE_NAMES : STAGE_DECORATIONS);
}

// SECTION_GLOBALS for all that does not belong ahead of it.
static Section section_of(uint32_t op) {
    switch (op) {
    case SpvOpCapability:
    case SpvOpConditionalCapabilityINTEL: return SECTION_CAPABILITIES;
    case SpvOpExtension:
    case SpvOpConditionalExtensionINTEL: return SECTION_EXTENSIONS;
    case SpvOpExtInstImport: return SECTION_IMPORTS;
    case SpvOpMemoryModel:
    case SpvOpSamplerImageAddressingModeNV: return SECTION_MEMORY_MODEL;
    case SpvOpEntryPoint: return SECTION_ENTRY_POINTS;
    case SpvOpConditionalEntryPointINTEL: return SECTION_CONDITIONAL_ENTRY_POINTS;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId: return SECTION_EXECUTION_MODES;
    case SpvOpString:
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension: return SECTION_SOURCES;
    case SpvOpModuleProcessed: return SECTION_PROCESSED;
    case SpvOpAliasDomainDeclINTEL:
    case SpvOpAliasScopeDeclINTEL:
    case SpvOpAliasScopeListDeclINTEL: return SECTION_ALIAS_SCOPES;
    default: return SECTION_GLOBALS;
    }
}

static uint32_t stage_of(Section section) {
    switch (section) {
    case SECTION_CONDITIONAL_ENTRY_POINTS: return SECTION_ENTRY_POINTS;
    case SECTION_PROCESSED: return STAGE_PROCESSED;
    case SECTION_ALIAS_SCOPES: return STAGE_DECORATIONS;
    default: return section;
    }
}

static void place_in_front_section(Placer *placer, Inst *inst, Section section) {
    Reader *reader = placer->reader;
    Block *block = &reader->module->sections[section];
    enter_stage(placer, stage_of(section));
    if (section == SECTION_MEMORY_MODEL && (inst->op == SpvOpMemoryModel) == (block->first != NULL))
        reader_fail(reader, "a module has exactly one OpMemoryModel, first in its section");
    if (inst->op == SpvOpExtInstImport)
        inst->ext_set = (uint8_t)ext_set_named(inst_string(reader->module->scratch, inst, 0, NULL));
    inst_insert(block, NULL, inst);
}

static const Location *location_create(const Placer *placer, Inst *markers) {
    if (!placer->line && !placer->scope && !markers)
        return NULL;
    Location location = {placer->line, placer->scope, markers};
    return arena_copy(placer->reader->module->arena, &location, sizeof location);
}

static inline const Location *take_location(Placer *placer) {
    Inst *markers = placer->first_marker;
    if (!markers)
        return placer->location;
    placer->first_marker = placer->last_marker = NULL;
    placer->location = location_create(placer, NULL);
    return location_create(placer, markers);
}

static bool place_as_marker(Placer *placer, Inst *inst) {
    bool in_shader_set = inst->ext_set == EXT_SET_SHADER_DEBUG;
    if (inst->op == SpvOpLine || (in_shader_set && is_debug(inst, DEBUG_LINE)))
        placer->line = inst;
    else if (inst->op == SpvOpNoLine || (in_shader_set && is_debug(inst, DEBUG_NO_LINE)))
        placer->line = NULL;
    else if (is_debug(inst, DEBUG_SCOPE))
        placer->scope = inst;
    else if (is_debug(inst, DEBUG_NO_SCOPE))
        placer->scope = NULL;
    else
        return false;
    *(placer->last_marker ? &placer->last_marker->next : &placer->first_marker) = inst;
    placer->last_marker = inst;
    return true;
}

static bool place_as_debug_info(Placer *placer, Inst *inst) {
    placer->reader->module->has_debug_info = true;
    if (placer->stage < STAGE_GLOBALS)
        placer->stage = STAGE_GLOBALS;
    if (place_as_marker(placer, inst))
        return true;
    if (!placer->function)
        return false;
    // Notes on parameters may come before the first block, and then go to its start.
    if (placer->block ? placer->block->merge != NULL : placer->function->first != NULL)
        reader_fail(placer->reader, "the instruction is not in the body of a block");
    inst->location = take_location(placer);
    note_append(&placer->pending, inst);
    return true;
}

static bool is_declared_forward(const Inst *pointer_type) {
    FOR_EACH_USE (use, pointer_type)
        if (use->user->op == SpvOpTypeForwardPointer)
            return true;
    return false;
}

static void check_type(const Reader *reader, Inst *type) {
    if (type->op == SpvOpTypeForwardPointer) {
        if (!type_is_pointer(operand(type, 0)))
            reader_fail(reader, "%%%u is not a pointer type", operand(type, 0)->id);
        // Its storage class tells the types that come before it what they hold.
        if (!operand(type, 0)->block && operand(type, 0)->operand_count)
            inst_set_literal(operand(type, 0), 0, literal(type, 1));
        return;
    }
    FOR_EACH_ID_OPERAND (use, type) {
        const Inst *part = use->def;
        if (part == type || (!part->block && !(type_is_pointer(part) && part->operand_count &&
                                               is_declared_forward(part))))
            reader_fail(reader, "%%%u is used before its definition", part->id);
    }
    type_summarize(type);
    if (type->depth > MAX_TYPE_DEPTH)
        reader_fail(reader, "types are nested deeper than the limit of %d", MAX_TYPE_DEPTH);
}

static void place_outside_functions(Placer *placer, Inst *inst) {
    Reader *reader = placer->reader;
    Module *module = reader->module;
    if (inst->op == SpvOpFunction) {
        placer->stage = STAGE_FUNCTIONS;
        placer->function = function_adopt(module, inst);
        placer->function->preamble = placer->between_functions;
        placer->between_functions = NULL;
        return;
    }
    if (inst_has(inst, TRAIT_TERMINATOR | TRAIT_LAYOUT) || inst->op == SpvOpPhi)
        reader_fail(reader, "the instruction is outside any function");
    if (inst->op == SpvOpGraphARM || inst->op == SpvOpGraphEntryPointARM)
        placer->stage = STAGE_FUNCTIONS;
    if (placer->stage < STAGE_FUNCTIONS || inst->op == SpvOpVariable ||
        inst_has(inst, TRAIT_TYPE | TRAIT_CONSTANT | TRAIT_SPEC_CONSTANT)) {
        enter_stage(placer, STAGE_GLOBALS);
        if (inst_has(inst, TRAIT_TYPE))
            check_type(reader, inst);
        inst_insert(module_globals(module), NULL, inst);
        return;
    }
    if (!placer->between_functions) {
        placer->between_functions = NEW(module->arena, Block);
        placer->between_functions->module = module;
    }
    inst_insert(placer->between_functions, NULL, inst);
}

static void check_targets(const Placer *placer, const Inst *inst, uint32_t first_label) {
    FOR_EACH_ID_OPERAND (use, inst) {
        const Inst *def = use->def;
        bool is_label = def->op == SpvOpLabel;
        if (is_label != (use_index(use) >= first_label) ||
            (is_label && (!def->block || def->block->function != placer->function)))
            reader_fail(placer->reader, "block %%%u ends in an %s whose operand %%%u is %s",
                        inst->block->label->id, opcode_name(inst->op), def->id,
                        use_index(use) >= first_label ? "not a block of this function" : "a block");
    }
}

static uint32_t first_label_operand(const Inst *terminator) {
    switch (terminator->op) {
    case SpvOpBranch: return 0;
    case SpvOpBranchConditional:
    case SpvOpSwitch: return 1;
    default: return UINT32_MAX;
    }
}

static void end_function(Placer *placer, Inst *end) {
    Function *function = placer->function;
    if (placer->pending.notes)
        reader_fail(placer->reader, "a function with no body holds a debug instruction");
    FOR_EACH_BLOCK (block, function) {
        check_targets(placer, block->last, first_label_operand(block->last));
        if (block->merge)
            check_targets(placer, block->merge, 0);
    }
    function->end = end;
    function->blocks_need_ordering = false;
    placer->function = NULL;
}

static void place_between_blocks(Placer *placer, Inst *inst) {
    Function *function = placer->function;
    if (inst->op == SpvOpLabel)
        placer->block = block_adopt(function, NULL, inst);
    else if (inst->op == SpvOpFunctionEnd)
        end_function(placer, inst);
    else if (inst->op == SpvOpFunctionParameter && !function->first)
        inst_insert(&function->signature, NULL, inst);
    else
        reader_fail(placer->reader, "the instruction is in a function but outside any block");
}

static bool can_follow_merge(const Inst *merge, const Inst *branch) {
    return branch->op == SpvOpBranchConditional ||
           branch->op == (merge->op == SpvOpLoopMerge ? SpvOpBranch : SpvOpSwitch);
}

static void place_in_block(Placer *placer, Inst *inst) {
    Block *block = placer->block;
    if (block->merge && !can_follow_merge(block->merge, inst))
        reader_fail(placer->reader, "the instruction cannot follow an %s",
                    opcode_name(block->merge->op));
    switch (inst->op) {
    case SpvOpLabel:
    case SpvOpFunction:
    case SpvOpFunctionParameter:
    case SpvOpFunctionEnd:
        reader_fail(placer->reader, "block %%%u has not ended", block->label->id);
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
        block->merge = inst;
        inst->block = block;
        return;
    default: break;
    }
    if (inst_has(inst, TRAIT_TYPE | TRAIT_CONSTANT | TRAIT_SPEC_CONSTANT))
        reader_fail(placer->reader, "types and constants cannot be in a function");
    inst->notes = placer->pending.notes;
    placer->pending.notes = NULL;
    inst_insert(block, NULL, inst);
    if (inst_has(inst, TRAIT_TERMINATOR)) {
        placer->block = NULL;
        placer->line = placer->scope = NULL;
        placer->location = NULL;
    }
}

static void place_anywhere(Placer *placer, Inst *inst) {
    Section section = inst_has(inst, TRAIT_LAYOUT) ? section_of(inst->op) : SECTION_GLOBALS;
    if (section != SECTION_GLOBALS) {
        place_in_front_section(placer, inst, section);
        return;
    }
    if (inst_has(inst, TRAIT_DEBUG) && place_as_debug_info(placer, inst))
        return;
    inst->location = take_location(placer);
    if (placer->block)
        place_in_block(placer, inst);
    else if (placer->function)
        place_between_blocks(placer, inst);
    else
        place_outside_functions(placer, inst);
}

void place_inst_slowly(Placer *placer, Inst *inst) {
    place_anywhere(placer, inst);
    Block *block = placer->block;
    bool is_plain = block && !block->merge && !placer->first_marker && !placer->pending.notes;
    placer->plain_block = is_plain ? block : NULL;
}

void finish_placing(Placer *placer) {
    Module *module = placer->reader->module;
    if (placer->function)
        reader_fail(placer->reader, "the module is truncated: function %%%u has no end",
                    placer->function->def->id);
    if (!module->sections[SECTION_MEMORY_MODEL].first)
        reader_fail(placer->reader, "the module has no OpMemoryModel");
    if (placer->between_functions)
        FOR_EACH_INST (inst, placer->between_functions)
            inst_move(&module->sections[SECTION_TRAILER], NULL, inst);
    module->final_location = take_location(placer);
}
