// Fills the gaps in buffers' structs with members, as the WGSL that naga writes has no offsets and
// puts each member at the first place that its alignment allows. In a uniform buffer, a struct that
// another member follows is padded to a multiple of 16 bytes, which WGSL wants of the struct
// itself.
//
// A struct that is also a value is left as it is, since storing one would write the gaps.
// --repack-buffers takes the buffers that still have any.

#include "passes/lower/passes.h"
#include "passes/target/layouts.h"

enum { WORD = 4, VECTOR_BYTES = 16, MAX_STRUCT_MEMBERS = 1023 /* in WGSL */ };

// Where a struct occurs.
enum { IN_UNIFORM = 1 << 0, IN_STORAGE = 1 << 1, ELSEWHERE = 1 << 2 };

typedef struct Member {
    Inst *type;
    uint32_t offset;
    bool is_padding;
} Member;

typedef struct Plan {
    unsigned places;
    bool is_followed; // by another member of a struct that holds it
    VECTOR(Member) members;
    uint32_t *numbers; // the new one of each old member; NULL if the struct stays as it is
} Plan;

typedef struct Padder {
    Module *module;
    TargetLayouts known;
    InstMap plans;
    InstVector structs;
} Padder;

static Plan *plan_of(Padder *padder, Inst *type) {
    Plan *plan = inst_map_get(&padder->plans, type);
    if (!plan) {
        plan = NEW(padder->module->scratch, Plan);
        inst_map_set(&padder->plans, type, plan);
        PUSH(padder->module->scratch, &padder->structs, type);
    }
    return plan;
}

static void note_place(Padder *padder, Inst *type, unsigned place) {
    type = type_without_arrays(type);
    if (type->op != SpvOpTypeStruct || plan_of(padder, type)->places & place)
        return;
    plan_of(padder, type)->places |= place;
    for (uint32_t at = 0; at < type->operand_count; at++) {
        Inst *member = type_element(type, at);
        note_place(padder, member, place);
        if (member->op == SpvOpTypeStruct && at + 1 < type->operand_count)
            plan_of(padder, member)->is_followed = true;
    }
}

static void note_variable(Padder *padder, const Inst *variable) {
    unsigned place = ELSEWHERE;
    if (buffer_block_type(variable) && !variable_escape(variable) &&
        buffer_suits_webgpu(&padder->known, variable))
        place = buffer_is_storage(variable) ? IN_STORAGE : IN_UNIFORM;
    note_place(padder, variable_store_type(variable), place);
}

static void note_instruction(Padder *padder, const Inst *inst) {
    if (inst->op == SpvOpVariable)
        note_variable(padder, inst);
    else if (inst->op == SpvOpCopyMemory && pointer_pointee(operand(inst, 0)))
        note_place(padder, pointer_pointee(operand(inst, 0)), ELSEWHERE);
    else if (inst->type && inst->type->op == SpvOpTypePointer && !is_access_chain(inst))
        note_place(padder, pointer_pointee(inst), ELSEWHERE);
    else if (inst->type)
        note_place(padder, inst->type, ELSEWHERE);
}

static void note_places(Padder *padder) {
    FOR_EACH_GLOBAL (inst, padder->module)
        note_instruction(padder, inst);
    FOR_EACH_FUNCTION (function, padder->module) {
        FOR_EACH_PARAMETER (parameter, function)
            note_instruction(padder, parameter);
        FOR_EACH_FUNCTION_INST (inst, function)
            note_instruction(padder, inst);
    }
}

// An array in a uniform buffer must be of whole 4-vectors.
static void fill(Module *module, Plan *plan, uint64_t from, uint64_t to) {
    uint32_t unit = plan->places == IN_UNIFORM ? VECTOR_BYTES : WORD;
    for (uint64_t at = round_up(from, WORD); at + WORD <= to;) {
        uint32_t count = at % unit ? 0 : (uint32_t)((to - at) / unit);
        Inst *type = type_vector(module, type_u32(module), count ? unit / WORD : 1);
        if (count > 1)
            type = type_new_array(module, type, constant_u32(module, count), unit);
        PUSH(module->scratch, &plan->members, (Member){type, (uint32_t)at, true});
        at += count ? count * unit : WORD;
    }
}

static void make_plan(Padder *padder, const Inst *type, Plan *plan) {
    Module *module = padder->module;
    bool is_uniform = plan->places == IN_UNIFORM;
    uint32_t *numbers = NEW_ARRAY(module->scratch, uint32_t, type->operand_count);
    uint64_t end = 0;
    for (uint32_t at = 0; at < type->operand_count; at++) {
        Placed member = placed_member(padder->known.layouts, type, at);
        Packed packed = webgpu_packing(&padder->known, member);
        if (member.offset > round_up(end, packed.align))
            fill(module, plan, end, member.offset);
        numbers[at] = plan->members.count;
        PUSH(module->scratch, &plan->members, (Member){member.type, member.offset, false});
        bool is_padded =
            is_uniform && member.type->op == SpvOpTypeStruct && at + 1 < type->operand_count;
        end = member.offset + round_up(packed.size, is_padded ? VECTOR_BYTES : 1);
    }
    uint64_t size = webgpu_packing(&padder->known, (Placed){.type = (Inst *)type}).size;
    if (is_uniform && plan->is_followed && size % VECTOR_BYTES)
        fill(module, plan, end, round_up(size, VECTOR_BYTES));
    if (plan->members.count > type->operand_count && plan->members.count <= MAX_STRUCT_MEMBERS)
        plan->numbers = numbers;
}

static const uint32_t *new_numbers(const Padder *padder, const Inst *type) {
    const Plan *plan = inst_map_get(&padder->plans, type);
    return plan ? plan->numbers : NULL;
}

static void renumber_chain(const Padder *padder, Inst *chain) {
    const Inst *type = pointer_pointee(chain_base(chain));
    for (uint32_t at = 0; at < chain_index_count(chain); at++) {
        const uint32_t *numbers = new_numbers(padder, type);
        Inst *index = chain_index(chain, at);
        type = type_at_index(type, index);
        uint32_t member = 0;
        if (numbers && constant_index(index, &member))
            inst_set_operand(chain, at + 1,
                             constant_scalar(padder->module, index->type, numbers[member]));
    }
}

static void renumber(const Padder *padder, Inst *inst) {
    if (is_access_chain(inst)) {
        renumber_chain(padder, inst);
    } else if (inst->op == SpvOpArrayLength) {
        const uint32_t *numbers = new_numbers(padder, pointer_pointee(operand(inst, 0)));
        if (numbers)
            inst_set_literal(inst, 1, numbers[literal(inst, 1)]);
    }
}

static void add_members(Module *module, Inst *type, const Plan *plan) {
    // A buffer is read-only if all its members are.
    bool is_read_only = any_member_has_decoration(type, SpvDecorationNonWritable);
    inst_resize(module, type, plan->members.count);
    annotations_renumber_members(type, plan->numbers);
    for (uint32_t at = 0; at < plan->members.count; at++) {
        Member member = plan->members.items[at];
        inst_set_operand(type, at, member.type);
        if (!member.is_padding)
            continue;
        decorate_member_with(type, at, SpvDecorationOffset, member.offset);
        set_member_name(type, at, arena_format(module->scratch, "padding_%u", member.offset));
        if (is_read_only)
            decorate_member(type, at, SpvDecorationNonWritable);
    }
    type_summarize(type);
}

bool pad_structs(Module *module) {
    if (module_addressing_model(module) != SpvAddressingModelLogical ||
        module_has_capability(module, SpvCapabilityUntypedPointersKHR) ||
        module_has_capability(module, SpvCapabilityLinkage))
        return false;
    Layouts layouts = layouts_create(module);
    Padder padder = {module, target_layouts_create(&layouts), inst_map_create(module), {0}};
    note_places(&padder);
    InstVector padded = {0};
    FOR_EACH (Inst, type, &padder.structs) {
        Plan *plan = plan_of(&padder, type);
        if (plan->places == IN_UNIFORM || plan->places == IN_STORAGE)
            make_plan(&padder, type, plan);
        if (plan->numbers)
            PUSH(module->scratch, &padded, type);
    }
    if (!padded.count)
        return false;
    FOR_EACH_MODULE_INST (inst, module)
        renumber(&padder, inst);
    FOR_EACH (Inst, type, &padded)
        add_members(module, type, plan_of(&padder, type));
    return true;
}
