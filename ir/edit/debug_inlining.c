#include "ir/edit/debug_inlining.h"

#include "ir/core/constants.h"
#include "ir/core/debug_info.h"
#include "ir/core/operands.h"

enum { INLINED_AT_LINE = EXT_FIRST_ARGUMENT, INLINED_AT_SCOPE, INLINED_AT_OUTER };
enum { MARKER_LINE_NUMBER = 3 };

InlinedScopes inlined_scopes_begin(const Inst *call, InstMap *map) {
    inst_map_clear(map);
    return (InlinedScopes){.call_site = call->location, .rewritten = map};
}

static Inst *optional_operand(const Inst *inst, uint32_t index) {
    return index < inst->operand_count ? operand(inst, index) : NULL;
}

static Inst *inlined_at_create(Module *module, const Inst *sibling, Word line, Inst *scope,
                               Inst *outer) {
    Inst *inst = debug_inst_create(module, sibling, DEBUG_INLINED_AT,
                                   outer ? INLINED_AT_OUTER + 1 : INLINED_AT_OUTER);
    inst_set_weak_word(inst, INLINED_AT_LINE, line);
    inst_set_weak_operand(inst, INLINED_AT_SCOPE, scope);
    if (outer)
        inst_set_weak_operand(inst, INLINED_AT_OUTER, outer);
    inst_insert(module_globals(module), NULL, inst);
    return inst;
}

// One set takes a line as a literal, the other as a constant.
static Word call_line(Module *module, const Location *site) {
    const Inst *marker = site->line;
    if (marker && marker->op != SpvOpLine && marker->operand_count > MARKER_LINE_NUMBER &&
        site->scope->ext_set == EXT_SET_SHADER_DEBUG)
        return ID(operand(marker, MARKER_LINE_NUMBER));
    uint32_t line = marker && marker->op == SpvOpLine ? literal(marker, 1) : 0;
    return site->scope->ext_set == EXT_SET_SHADER_DEBUG ? ID(constant_u32(module, line))
                                                        : LITERAL(line);
}

static Inst *call_inlined_at(InlinedScopes *scopes) {
    Module *module = scopes->rewritten->module;
    const Inst *scope = scopes->call_site->scope;
    if (!scopes->inlined_at)
        scopes->inlined_at = inlined_at_create(module, scope, call_line(module, scopes->call_site),
                                               operand(scope, SCOPE_LEXICAL),
                                               optional_operand(scope, SCOPE_INLINED_AT));
    return scopes->inlined_at;
}

// A copy of a chain of DebugInlinedAt, with this call at its outer end.
static Inst *extend_chain(InlinedScopes *scopes, Inst *innermost) {
    Module *module = scopes->rewritten->module;
    InstVector pending = {0};
    Inst *outer = call_inlined_at(scopes);
    for (Inst *link = innermost;
         link && is_debug(link, DEBUG_INLINED_AT) && link->operand_count > INLINED_AT_SCOPE;
         link = optional_operand(link, INLINED_AT_OUTER)) {
        if (inst_map_get(scopes->rewritten, link)) {
            outer = inst_map_get(scopes->rewritten, link);
            break;
        }
        inst_map_set(scopes->rewritten, link, outer); // ends a chain that runs in a circle
        PUSH(module->scratch, &pending, link);
    }
    while (pending.count) {
        Inst *link = POP(&pending);
        outer = inlined_at_create(module, link, operand_word(link, INLINED_AT_LINE),
                                  operand(link, INLINED_AT_SCOPE), outer);
        inst_map_set(scopes->rewritten, link, outer);
    }
    return outer;
}

static Inst *inlined_scope(InlinedScopes *scopes, Inst *scope) {
    Inst *inlined = inst_map_get(scopes->rewritten, scope);
    if (inlined)
        return inlined;
    Inst *chain = extend_chain(scopes, optional_operand(scope, SCOPE_INLINED_AT));
    inlined =
        debug_inst_create(scopes->rewritten->module, scope, DEBUG_SCOPE, SCOPE_INLINED_AT + 1);
    inst_set_weak_operand(inlined, SCOPE_LEXICAL, operand(scope, SCOPE_LEXICAL));
    inst_set_weak_operand(inlined, SCOPE_INLINED_AT, chain);
    inst_map_set(scopes->rewritten, scope, inlined);
    return inlined;
}

static void relocate(InlinedScopes *scopes, Inst *inst) {
    const Location *location = inst->location;
    if (!location || !location->scope)
        return;
    if (location != scopes->last_seen) {
        Location inlined = {location->line, inlined_scope(scopes, location->scope), NULL};
        scopes->last_seen = location;
        scopes->last_made = arena_copy(scopes->rewritten->module->arena, &inlined, sizeof inlined);
    }
    inst->location = scopes->last_made;
}

void inlined_scopes_apply(InlinedScopes *scopes, Block *block) {
    if (!scopes->call_site || !scopes->call_site->scope)
        return;
    FOR_EACH_INST (inst, block) {
        for (Inst *note = note_first(inst); note; note = note_next(inst, note))
            relocate(scopes, note);
        relocate(scopes, inst);
    }
}
