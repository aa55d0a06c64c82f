#include "passes/shared/origins.h"

#include "ir/core/annotations.h"
#include "ir/core/constants.h"

static PointerPath extract_path(const Inst *extract) {
    Module *module = inst_module(extract);
    PointerPath path = {.count = extract->operand_count - EXTRACT_FIRST_INDEX};
    path.indices = NEW_ARRAY(module->scratch, Inst *, path.count);
    for (uint32_t i = 0; i < path.count; i++)
        path.indices[i] = constant_u32(module, literal(extract, EXTRACT_FIRST_INDEX + i));
    return path;
}

PointerPath path_append(PointerPath head, PointerPath tail) {
    PointerPath path = {head.root, NULL, head.count + tail.count,
                        head.non_uniform || tail.non_uniform};
    path.indices = NEW_ARRAY(inst_module(head.root)->scratch, Inst *, path.count);
    for (uint32_t i = 0; i < path.count; i++)
        path.indices[i] = i < head.count ? head.indices[i] : tail.indices[i - head.count];
    return path;
}

PointerPath value_origin(Inst *value) {
    InstVector extracts = {0};
    unsigned decorated = value->decorated;
    while (value->op == SpvOpCompositeExtract || value->op == SpvOpCopyObject) {
        if (value->op == SpvOpCompositeExtract)
            PUSH(inst_module(value)->scratch, &extracts, value);
        value = operand(value, 0);
        decorated |= value->decorated;
    }
    if (value->op != SpvOpLoad || !pointer_pointee(access_pointer(value)))
        return (PointerPath){0};
    PointerPath path = pointer_path(access_pointer(value));
    path.non_uniform |= (decorated & DECORATED_NON_UNIFORM) != 0;
    while (extracts.count)
        path = path_append(path, extract_path(POP(&extracts)));
    return path;
}

static Inst *load_extracted(Inst *load, const Inst *extract) {
    Builder builder = builder_before(load);
    PointerPath path = extract_path(extract);
    path.root = access_pointer(load);
    path.non_uniform = path.root->decorated & DECORATED_NON_UNIFORM;
    Inst *piece = build_load(&builder, build_path(&builder, path));
    decorate_with_bits(piece, (load->decorated | extract->decorated) &
                                  (DECORATED_RELAXED | DECORATED_NON_UNIFORM));
    return piece;
}

void load_split_by_extracts(Inst *load) {
    InstVector loads = {0};
    Arena *scratch = inst_module(load)->scratch;
    PUSH(scratch, &loads, load);
    FOR_EACH (Inst, whole, &loads) {
        FOR_EACH_USE (use, whole) {
            if (use->user->op != SpvOpCompositeExtract)
                continue;
            Inst *piece = load_extracted(whole, use->user);
            inst_replace(use->user, piece);
            if (type_is_aggregate(piece->type))
                PUSH(scratch, &loads, piece);
        }
        if (!whole->uses)
            inst_remove(whole);
    }
}

Inst *build_path(Builder *builder, PointerPath path) {
    Inst *pointer = build_access_chain(builder, path.root, path.indices, path.count);
    if (path.count && path.non_uniform)
        decorate_with_bits(pointer, DECORATED_NON_UNIFORM);
    return pointer;
}

void remove_unused_chains(Inst *variable) {
    InstVector pointers = derived_values(variable, is_access_chain);
    while (pointers.count > 1) {
        Inst *chain = POP(&pointers);
        if (!chain->uses)
            inst_remove(chain);
    }
}
