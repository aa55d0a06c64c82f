#include "ir/edit/debug_declares.h"

#include "ir/core/debug_info.h"
#include "ir/core/ir.h"
#include "ir/edit/debug_places.h"

typedef struct Alias {
    const Inst *declare;
    Place place;
} Alias;

// A call has no more than it has pointer parameters, unless unrolling has copied it.
enum { MAX_ALIASES = 32 };

typedef VECTOR(Alias) Aliases;

static bool is_within(const Place *part, const Place *whole) {
    for (uint32_t i = 0; i <= whole->depth; i++)
        if (i > part->depth || part->words[i].def != whole->words[i].def ||
            part->words[i].literal != whole->words[i].literal)
            return false;
    return true;
}

static bool name_one_variable(const Inst *a, const Inst *b) {
    return operand(a, NOTE_VARIABLE) == operand(b, NOTE_VARIABLE) &&
           debug_inlined_at(a) == debug_inlined_at(b);
}

static void add_alias(Declares *declares, Alias alias) {
    Arena *scratch = declares->aliases.module->scratch;
    const Inst *call = debug_inlined_at(alias.declare);
    if (!call)
        return;
    Aliases *aliases = inst_map_get(&declares->aliases, call);
    if (!aliases) {
        aliases = NEW(scratch, Aliases);
        inst_map_set(&declares->aliases, call, aliases);
    }
    for (uint32_t i = 0; i < aliases->count; i++)
        if (name_one_variable(aliases->items[i].declare, alias.declare) &&
            is_within(&alias.place, &aliases->items[i].place))
            return;
    if (aliases->count < MAX_ALIASES)
        PUSH(scratch, aliases, alias);
}

// A DebugValue that dereferences a pointer says what a DebugDeclare does.
static const Inst *as_declare(Module *module, const Inst *note) {
    if (is_debug(note, DEBUG_DECLARE))
        return note;
    if (!note_only_dereferences(note))
        return NULL;
    Inst *declare =
        debug_note_create(module, note, DEBUG_DECLARE, operand(note, NOTE_SUBJECT), NULL, 0);
    inst_set_weak_operand(declare, NOTE_EXPRESSION, debug_expression_create(module, note, NULL));
    return declare;
}

static void add_note(Declares *declares, const Inst *note) {
    Inst *pointer = inst_last_stand_in(operand(note, NOTE_SUBJECT));
    if (inst_is_removed(pointer) || !has_value(pointer) || !type_is_pointer(pointer->type))
        return;
    Place place = place_origin(pointer);
    Inst *variable = place_base(&place);
    const Inst *declare = is_variable_in(variable, SpvStorageClassFunction)
                              ? as_declare(declares->first.module, note)
                              : NULL;
    const Inst *first = debug_declare_of(declares, variable);
    if (!declare || (first && name_one_variable(first, declare)))
        return;
    if (first || place.depth)
        add_alias(declares, (Alias){declare, place});
    else
        inst_map_set(&declares->first, variable, (void *)declare);
}

Declares debug_declares_find(Function *function) {
    Declares declares = {inst_map_create(function->module), inst_map_create(function->module)};
    if (!function->module->has_debug_info)
        return declares;
    FOR_EACH_FUNCTION_INST (inst, function)
        FOR_EACH_NOTE (note, inst)
            if (note_is_about_variable(note))
                add_note(&declares, note);
    return declares;
}

static void note_alias(const Alias *alias, Inst *access, const Place *place, Inst *value) {
    Inst *indices[MAX_PLACE_DEPTH];
    uint32_t count = place->depth - alias->place.depth;
    for (uint32_t i = 0; i < count; i++) {
        Word index = place->words[1 + alias->place.depth + i];
        if (index.def)
            return;
        indices[i] = constant_u32(inst_module(access), index.literal);
    }
    debug_note_value(access, alias->declare, value, indices, count);
}

void debug_note_aliases(const Declares *declares, Inst *access, Inst *value) {
    const Inst *call = debug_inlined_at(access);
    const Aliases *aliases = call ? inst_map_get(&declares->aliases, call) : NULL;
    if (!aliases)
        return;
    Place place = place_origin(access_pointer(access));
    for (uint32_t i = 0; i < aliases->count; i++)
        if (is_within(&place, &aliases->items[i].place))
            note_alias(&aliases->items[i], access, &place, value);
}

void debug_declare_part(const Inst *declare, Inst *variable, Inst *const *indices,
                        uint32_t index_count) {
    Module *module = inst_module(variable);
    // The other set's DebugDeclare takes no indices.
    bool can_declare = declare->ext_set == EXT_SET_SHADER_DEBUG;
    if (!can_declare && !note_is_plain(declare))
        return;
    Inst *note = debug_note_create(module, declare, can_declare ? DEBUG_DECLARE : DEBUG_VALUE,
                                   variable, indices, index_count);
    if (!can_declare)
        note_dereference(module, note);
    note_append(variable, note);
}
