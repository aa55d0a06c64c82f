// Removes the types, constants, variables and imports that nothing needs. Outputs and exports are
// needed though unused, as is whatever a --preserve flag names.

#include "ir/core/debug_info.h"
#include "passes/optimize/passes.h"

typedef struct Sweeper {
    Module *module;
    const PassOptions *options;
    uint32_t live;
    InstVector pending;
    const Location *last_location;
} Sweeper;

static inline void keep(Sweeper *sweeper, Inst *inst) {
    if (inst && !inst_is_marked(inst, sweeper->live) && inst_is_global(inst)) {
        inst_mark_only(inst, sweeper->live);
        PUSH(sweeper->module->scratch, &sweeper->pending, inst);
    }
}

// Debug information keeps the constants that it names, but no variable.
static void keep_weakly_named(Sweeper *sweeper, const Inst *inst) {
    keep(sweeper, inst->type);
    FOR_EACH_ID_OPERAND (use, inst) {
        Inst *def = inst_resolve(use->def);
        if (def && !is_any_variable(def))
            keep(sweeper, def);
    }
}

static void keep_location(Sweeper *sweeper, const Location *location) {
    if (!location || location == sweeper->last_location)
        return;
    sweeper->last_location = location;
    if (location->line)
        keep_weakly_named(sweeper, location->line);
    if (location->scope)
        keep_weakly_named(sweeper, location->scope);
}

static void keep_debug_info(Sweeper *sweeper, const Inst *inst) {
    keep_location(sweeper, inst->location);
    for (const Inst *note = note_first(inst); note; note = note_next(inst, note)) {
        keep_location(sweeper, note->location);
        keep_weakly_named(sweeper, note);
    }
}

static void keep_decoration_ids(Sweeper *sweeper, const Inst *inst) {
    FOR_EACH_ANNOTATION (annotation, inst)
        if (annotation->ids)
            FOR_EACH_ID_OPERAND (use, annotation->ids)
                keep(sweeper, inst_resolve(use->def));
}

// All that an instruction needs without being one of its users.
static inline void keep_unlisted_needs(Sweeper *sweeper, const Inst *inst) {
    keep(sweeper, inst->type);
    if (inst->decorated & (DECORATED_OTHER | DECORATED_MEMBERS))
        keep_decoration_ids(sweeper, inst);
    if (sweeper->module->has_debug_info)
        keep_debug_info(sweeper, inst);
}

static void keep_needs(Sweeper *sweeper, const Inst *inst) {
    if (inst_has(inst, TRAIT_DEBUG)) {
        keep_weakly_named(sweeper, inst);
        return;
    }
    keep_unlisted_needs(sweeper, inst);
    FOR_EACH_ID_OPERAND (use, inst)
        if (use->link)
            keep(sweeper, use->def);
}

static bool is_used_in_function(const Inst *inst) {
    FOR_EACH_USE (use, inst)
        if (use->user->block && !inst_is_global(use->user))
            return true;
    return false;
}

static bool variable_is_root(const Sweeper *sweeper, const Inst *variable) {
    SpvStorageClass storage_class = pointer_storage_class(variable);
    // A payload or a hit attribute is matched up between shaders, by its location or by its class.
    if (storage_class > SpvStorageClassStorageBuffer || storage_class == SpvStorageClassOutput)
        return true;
    if (variable_asks_for_samples(variable))
        return true;
    return sweeper->options->preserve_bindings &&
           (has_decoration(variable, SpvDecorationBinding) ||
            has_decoration(variable, SpvDecorationDescriptorSet));
}

static bool is_root(const Sweeper *sweeper, const Inst *inst) {
    if (inst->decorated && has_decoration(inst, SpvDecorationLinkageAttributes))
        return true;
    if (is_any_variable(inst))
        return variable_is_root(sweeper, inst);
    if (inst_has(inst, TRAIT_CONSTANT | TRAIT_SPEC_CONSTANT))
        return inst->decorated && (has_decoration(inst, SpvDecorationBuiltIn) ||
                                   (sweeper->options->preserve_spec_constants &&
                                    has_decoration(inst, SpvDecorationSpecId)));
    return !inst_has(inst, TRAIT_TYPE) && !is_undef(inst) && !is_debug(inst, DEBUG_INLINED_AT);
}

static void keep_roots(Sweeper *sweeper) {
    Module *module = sweeper->module;
    FOR_EACH_GLOBAL (inst, module)
        if (is_used_in_function(inst) || is_root(sweeper, inst))
            keep(sweeper, inst);
    FOR_EACH_INST (import, &module->sections[SECTION_IMPORTS])
        if (is_used_in_function(import))
            keep(sweeper, import);
    FOR_EACH_INST (mode, &module->sections[SECTION_EXECUTION_MODES])
        keep_needs(sweeper, mode);
    FOR_EACH_INST (inst, &module->sections[SECTION_TRAILER])
        keep(sweeper, inst);
    if (sweeper->options->preserve_interface) {
        FOR_EACH_ENTRY_POINT (entry, module) {
            InstVector interface = entry_point_interface(entry);
            FOR_EACH (Inst, variable, &interface)
                keep(sweeper, variable);
        }
    }
    FOR_EACH_FUNCTION (function, module) {
        keep_needs(sweeper, function->def);
        FOR_EACH_PARAMETER (parameter, function)
            keep_unlisted_needs(sweeper, parameter);
        FOR_EACH_FUNCTION_INST (inst, function)
            keep_unlisted_needs(sweeper, inst);
    }
}

static bool is_dead(const Sweeper *sweeper, const Inst *inst) {
    return !inst_is_marked(inst->op == SpvOpTypeForwardPointer ? operand(inst, 0) : inst,
                           sweeper->live);
}

static void sweep_section(const Sweeper *sweeper, Section section, bool *changed) {
    FOR_EACH_INST (inst, &sweeper->module->sections[section]) {
        if (is_dead(sweeper, inst) &&
            (*changed || may_rewrite(sweeper->module, "remove unused globals", inst))) {
            inst_remove(inst);
            *changed = true;
        }
    }
}

bool sweep_globals(Module *module, const PassOptions *options) {
    Sweeper sweeper = {.module = module, .options = options, .live = module_new_mark(module)};
    keep_roots(&sweeper);
    while (sweeper.pending.count)
        keep_needs(&sweeper, POP(&sweeper.pending));
    bool changed = false;
    sweep_section(&sweeper, SECTION_GLOBALS, &changed);
    sweep_section(&sweeper, SECTION_IMPORTS, &changed);
    return changed;
}
