// naga takes two structs with the same names and offsets for one, and then transposes the matrices
// of both or of neither. A buffer's struct and its twin for local variables are such a pair. This
// renames each struct with a row-major member that another could be taken for.

#include "passes/lower/passes.h"

typedef struct Candidate {
    Inst *type;
    const char *name;   // empty if it has none
    uint64_t row_major; // a hash of which members are; 0 if none is
} Candidate;

static Candidate candidate_for(Inst *type) {
    Candidate candidate = {type, inst_name(type) ? inst_name(type) : "", 0};
    FOR_EACH_ANNOTATION (annotation, type)
        if (annotation->kind == SpvDecorationRowMajor)
            candidate.row_major += 1 + (uint64_t)hash_mix(1, annotation->member);
    return candidate;
}

static int compare_looks(const Candidate *a, const Candidate *b) {
    if (a->type->operand_count != b->type->operand_count)
        return a->type->operand_count < b->type->operand_count ? -1 : 1;
    return strcmp(a->name, b->name);
}

static int compare_candidates(const void *left, const void *right) {
    const Candidate *a = left;
    const Candidate *b = right;
    int order = compare_looks(a, b);
    return order ? order : a->type->index < b->type->index ? -1 : 1;
}

static bool tell_apart(Module *module, const Candidate *alike, uint32_t count) {
    bool differ = false;
    for (uint32_t at = 1; at < count; at++)
        differ |= alike[at].row_major != alike[0].row_major;
    for (uint32_t at = 0; differ && at < count; at++)
        if (alike[at].row_major)
            set_name(alike[at].type,
                     arena_format(module->scratch, "%s_row_major_%u", alike[at].name, at));
    return differ;
}

bool name_row_major_structs(Module *module) {
    VECTOR(Candidate) structs = {0};
    FOR_EACH_GLOBAL (type, module)
        if (type->op == SpvOpTypeStruct && type_contains(type, CONTAINS_MATRIX))
            PUSH(module->scratch, &structs, candidate_for(type));
    SORT(&structs, compare_candidates);
    bool changed = false;
    for (uint32_t first = 0, end = 0; first < structs.count; first = end) {
        while (end < structs.count && !compare_looks(&structs.items[first], &structs.items[end]))
            end++;
        changed |= tell_apart(module, &structs.items[first], end - first);
    }
    return changed;
}
