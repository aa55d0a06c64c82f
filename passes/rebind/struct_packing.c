// Gives the members of the struct with a given name the offsets that a set of packing rules would.
// The layout within each member stays, so a member takes at least the room that it did.
#include "passes/rebind/passes.h"

enum { REGISTER_BYTES = 16 };

typedef struct Packing {
    const char *name;
    LayoutRules rules;
    bool in_registers; // HLSL's: nothing straddles 16 bytes, and an aggregate starts on them
} Packing;

static const Packing packings[] = {
    {"std140", RULES_STD140, false},     {"std140EnhancedLayout", RULES_STD140, false},
    {"std430", RULES_STD430, false},     {"std430EnhancedLayout", RULES_STD430, false},
    {"scalar", RULES_SCALAR, false},     {"scalarEnhancedLayout", RULES_SCALAR, false},
    {"hlslCbuffer", RULES_SCALAR, true}, {"hlslCbufferPackOffset", RULES_SCALAR, true},
};

const char *parse_packing_argument(FlagText flag, PackingArgument *argument) {
    const char *colon = strrchr(flag.text, ':');
    for (size_t i = 0; colon && colon != flag.text && i < COUNT_OF(packings); i++) {
        if (!strcmp(colon + 1, packings[i].name)) {
            argument->name = arena_format(flag.arena, "%.*s", (int)(colon - flag.text), flag.text);
            argument->packing = &packings[i];
            return NULL;
        }
    }
    return "it takes NAME:RULES, with std140, std430, scalar or hlslCbuffer";
}

// Returns the member's offset, and moves `end` past it.
static uint64_t place(Layouts *layouts, const Packing *packing, Placed member, uint64_t *end) {
    Packed packed = packed_layout(layouts, packing->rules, member.type, member.row_major);
    uint64_t size = placed_size(layouts, member);
    if (size < packed.size)
        size = packed.size;
    uint64_t offset = round_up(*end, packed.align);
    bool starts_register = type_is_aggregate(member.type) || member.type->op == SpvOpTypeMatrix ||
                           offset % REGISTER_BYTES + size > REGISTER_BYTES;
    if (packing->in_registers && starts_register)
        offset = round_up(offset, REGISTER_BYTES);
    *end = offset + size;
    return offset;
}

static void pack(Module *module, const Packing *packing, Inst *type) {
    Layouts layouts = layouts_create(module);
    uint32_t *offsets = NEW_ARRAY(module->scratch, uint32_t, type->operand_count);
    uint64_t end = 0;
    for (uint32_t i = 0; i < type->operand_count; i++)
        offsets[i] = (uint32_t)place(&layouts, packing, placed_member(&layouts, type, i), &end);
    if (end > UINT32_MAX)
        module_error(module, NULL, "struct %s would pass 4 GiB", inst_describe(module, type));
    for (uint32_t i = 0; i < type->operand_count; i++)
        decorate_member_with(type, i, SpvDecorationOffset, offsets[i]);
}

bool struct_packing(Module *module, const PackingArgument *argument) {
    const char *name = argument->name;
    bool found = false;
    FOR_EACH_GLOBAL (type, module) {
        if (type->op == SpvOpTypeStruct && any_member_has_decoration(type, SpvDecorationOffset) &&
            inst_name(type) && !strcmp(inst_name(type), name)) {
            pack(module, argument->packing, type);
            found = true;
        }
    }
    if (!found)
        module_error(module, NULL, "no struct with offsets is named '%s'", name);
    return found;
}
