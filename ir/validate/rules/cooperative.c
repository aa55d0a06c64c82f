// Cooperative matrices.
#include "ir/validate/rules/chapters.h"

enum { USE_A, USE_B, USE_ACCUMULATOR };
enum { ROW_MAJOR, COLUMN_MAJOR };

static const char not_cooperative[] = "cooperative-type: it works on cooperative matrices";
static const char wrong_shapes[] =
    "cooperative-shapes: its matrices do not agree in their scopes, sizes or uses";

static bool is_cooperative(const Instruction *type) {
    return type->op == SpvOpTypeCooperativeMatrixKHR;
}

// Whether it is so, unless a specialization says otherwise.
static bool may_have_use(const Instruction *type, uint64_t use) {
    return value_or(arg(type, COOPERATIVE_USE), use) == use;
}

static bool differ(const Instruction *a, uint32_t in_a, const Instruction *b, uint32_t in_b) {
    return values_differ(arg(a, in_a), arg(b, in_b));
}

Breach check_cooperative_type(Checker *checker, const Instruction *inst) {
    const Instruction *component = element_of(inst);
    bool has_parameters = fits(component, NUMBERS | SCALAR);
    for (uint32_t at = COOPERATIVE_SCOPE; at <= COOPERATIVE_USE; at++) {
        has_parameters &= is(arg(inst, at), IS_CONSTANT) && fits(arg_type(inst, at), INT);
        if (has_parameters && !fits(arg_type(inst, at), INT32))
            return give_up(checker, inst, "a cooperative matrix", "whose size is not of 32 bits");
    }
    if (!has_parameters)
        return "cooperative-parameters: it needs a numeric scalar type and four integer constants";
    if (component->shape & SHAPE_NOT_IEEE &&
        !(width_of(component) == 16 ? ENABLES(checker, BFloat16CooperativeMatrixKHR)
                                    : ENABLES(checker, Float8CooperativeMatrixEXT)))
        return "capability: no capability allows a cooperative matrix of such floats";
    uint64_t scope = value_or(arg(inst, COOPERATIVE_SCOPE), SpvScopeSubgroup);
    if (scope != SpvScopeSubgroup && (scope != SpvScopeWorkgroup || !checker->last_local_size ||
                                      checker->last_local_size > inst))
        return "cooperative-scope: its scope must be Subgroup, or a Workgroup whose size is "
               "declared before it";
    return check_unique_type(checker, inst);
}

Breach check_cooperative_length(Checker *checker, const Instruction *inst) {
    (void)checker;
    return is_cooperative(arg(inst, 0)) ? NULL : not_cooperative;
}

static bool leaves_accumulator(const Instruction *from, const Instruction *to) {
    return may_have_use(from, USE_ACCUMULATOR) &&
           (may_have_use(to, USE_A) || may_have_use(to, USE_B));
}

static Breach check_shapes(const Checker *checker, const Instruction *from, const Instruction *to,
                           bool may_change_use, bool transposes) {
    if (!is_cooperative(from) || !is_cooperative(to))
        return not_cooperative;
    bool keeps_use = !differ(from, COOPERATIVE_USE, to, COOPERATIVE_USE) ||
                     (may_change_use && ENABLES(checker, CooperativeMatrixConversionsNV) &&
                      leaves_accumulator(from, to));
    return keeps_use && !differ(from, COOPERATIVE_SCOPE, to, COOPERATIVE_SCOPE) &&
                   !differ(from, COOPERATIVE_ROWS, to,
                           transposes ? COOPERATIVE_COLUMNS : COOPERATIVE_ROWS) &&
                   !differ(from, COOPERATIVE_COLUMNS, to,
                           transposes ? COOPERATIVE_ROWS : COOPERATIVE_COLUMNS)
               ? NULL
               : wrong_shapes;
}

Breach check_cooperative_shapes(Checker *checker, const Instruction *inst, const Instruction *from,
                                bool may_change_use) {
    return check_shapes(checker, from, inst->type, may_change_use, false);
}

Breach check_cooperative_access(Checker *checker, const Instruction *inst) {
    bool stores = inst->op == SpvOpCooperativeMatrixStoreKHR;
    uint32_t layout = 1 + stores, index = layout + 2;
    Breach found = check_accessed_pointer(checker, arg(inst, 0));
    if (found)
        return found;
    if (!is_cooperative(stores ? arg_type(inst, 1) : inst->type))
        return not_cooperative;
    if (value_or(arg(inst, layout), ROW_MAJOR) > COLUMN_MAJOR)
        return doubt(checker, inst, "its layout is neither by rows nor by columns");
    if (!fits(pointee_of(arg_type(inst, 0)), NUMBERS) ||
        (inst->count == layout + 1 && !is(arg(inst, layout), IS_SPEC_CONSTANT)))
        return "cooperative-memory: it needs a pointer to numbers, and a stride";
    return index >= inst->count
               ? NULL
               : check_memory_operands(checker, inst, &index, arg_type(inst, 0),
                                       stores ? SpvMemoryAccessMakePointerVisibleMask
                                              : SpvMemoryAccessMakePointerAvailableMask);
}

Breach check_cooperative_product(Checker *checker, const Instruction *inst) {
    (void)checker;
    const Instruction *a = arg_type(inst, 0), *b = arg_type(inst, 1), *c = arg_type(inst, 2),
                      *result = inst->type;
    const Instruction *all[] = {a, b, c, result};
    bool agree = true;
    for (uint32_t i = 0; i < COUNT_OF(all); i++) {
        if (!is_cooperative(all[i]))
            return not_cooperative;
        agree &= i > USE_ACCUMULATOR || value_or(arg(all[i], COOPERATIVE_USE), UINT64_MAX) == i;
        for (uint32_t j = 0; j < i; j++)
            agree &=
                !differ(all[i], COOPERATIVE_SCOPE, all[j], COOPERATIVE_SCOPE) &&
                (i == USE_B || j == USE_B ||
                 !differ(all[i], COOPERATIVE_ROWS, all[j], COOPERATIVE_ROWS)) &&
                (j == USE_A || !differ(all[i], COOPERATIVE_COLUMNS, all[j], COOPERATIVE_COLUMNS));
    }
    return agree && !differ(a, COOPERATIVE_COLUMNS, b, COOPERATIVE_ROWS) ? NULL : wrong_shapes;
}

Breach check_cooperative_conversion(Checker *checker, const Instruction *inst) {
    const Instruction *from = arg_type(inst, 0), *to = inst->type;
    bool transposes = inst->op == SpvOpCooperativeMatrixTransposeNV;
    Breach found = check_shapes(checker, from, to, true, transposes);
    if (found)
        return found;
    if (arg(from, COOPERATIVE_USE) == arg(to, COOPERATIVE_USE) || !leaves_accumulator(from, to) ||
        (transposes && !may_have_use(to, USE_B)))
        return wrong_shapes;
    return element_of(from) == element_of(to)
               ? NULL
               : doubt(checker, inst, "it changes the type of the components");
}

// Whether the function returns a component, and its parameter `first` is one.
static bool works_on_components(const Instruction *function, const Instruction *matrix,
                                uint32_t first) {
    const Instruction *type = arg(function, FUNCTION_TYPE);
    return function->op == SpvOpFunction && arg(type, 0) == element_of(matrix) &&
           arg(type, 1 + first) == element_of(matrix);
}

static const char wrong_function[] =
    "cooperative-function: its function does not take and return what it will be given";

static bool is_half_of(const Instruction *half, const Instruction *whole, uint32_t dimension) {
    uint64_t small = 0, large = 0;
    return !integer_value(arg(half, dimension), &small) ||
           !integer_value(arg(whole, dimension), &large) || 2 * small == large;
}

Breach check_cooperative_reduction(Checker *checker, const Instruction *inst) {
    enum { ROWS = 1, COLUMNS = 2, SQUARES = 4 };
    const Instruction *from = arg_type(inst, 0), *to = inst->type, *function = arg(inst, 2);
    uint32_t mask = word(inst, 1);
    if (!is_cooperative(from) || !is_cooperative(to))
        return not_cooperative;
    if (element_of(from) != element_of(to) ||
        differ(from, COOPERATIVE_SCOPE, to, COOPERATIVE_SCOPE) ||
        !may_have_use(from, USE_ACCUMULATOR) || !may_have_use(to, USE_ACCUMULATOR) || !mask ||
        mask > SQUARES || (mask == ROWS && differ(from, COOPERATIVE_ROWS, to, COOPERATIVE_ROWS)) ||
        (mask == COLUMNS && differ(from, COOPERATIVE_COLUMNS, to, COOPERATIVE_COLUMNS)))
        return wrong_shapes;
    if (mask == SQUARES &&
        !(is_half_of(to, from, COOPERATIVE_ROWS) && is_half_of(to, from, COOPERATIVE_COLUMNS)))
        doubt(checker, inst, "its result is not half as large");
    return works_on_components(function, from, 0) && works_on_components(function, from, 1) &&
                   arg(function, FUNCTION_TYPE)->count == 3
               ? NULL
               : wrong_function;
}

Breach check_per_element(Checker *checker, const Instruction *inst) {
    (void)checker;
    const Instruction *matrix = inst->type, *type = arg(arg(inst, 1), FUNCTION_TYPE);
    if (!is_cooperative(matrix))
        return not_cooperative;
    bool suits = works_on_components(arg(inst, 1), matrix, 2) && fits(arg(type, 1), INT32) &&
                 fits(arg(type, 2), INT32) && type->count == inst->count + 2;
    for (uint32_t at = 2; at < inst->count; at++) {
        const Instruction *given = arg_type(inst, at);
        suits &= is_cooperative(given) ? given == matrix && arg(type, at + 2) == element_of(matrix)
                                       : arg(type, at + 2) == given;
    }
    return suits ? NULL : wrong_function;
}
