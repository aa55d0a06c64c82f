#include "ir/core/annotations.h"

#include "ir/base/ascii.h"
#include "ir/core/types.h"

static const SpvDecoration summarized[] = {
    SpvDecorationRelaxedPrecision, SpvDecorationNonUniform,     SpvDecorationNoContraction,
    SpvDecorationNoSignedWrap,     SpvDecorationNoUnsignedWrap,
};

static unsigned summary_bit(uint32_t member, SpvDecoration kind) {
    if (kind == ANNOTATION_NAME)
        return 0;
    if (member != NO_MEMBER)
        return DECORATED_MEMBERS;
    for (unsigned i = 0; i < COUNT_OF(summarized); i++)
        if (summarized[i] == kind)
            return 1U << i;
    return DECORATED_OTHER;
}

Annotation *annotation_find(const Inst *target, uint32_t member, SpvDecoration kind) {
    if (kind != ANNOTATION_NAME && !(target->decorated & summary_bit(member, kind)))
        return NULL;
    FOR_EACH_ANNOTATION_ON (annotation, target, member)
        if (annotation->kind == kind)
            return annotation;
    return NULL;
}

static unsigned qualifier_bit(SpvDecoration kind) {
    return (kind == SpvDecorationCoherent ? CONTAINS_COHERENT : 0) |
           (kind == SpvDecorationVolatile ? CONTAINS_VOLATILE : 0);
}

unsigned declared_qualifiers(const Inst *target, uint32_t member) {
    unsigned qualifiers = 0;
    FOR_EACH_ANNOTATION_ON (annotation, target, member)
        qualifiers |= qualifier_bit(annotation->kind);
    return qualifiers;
}

unsigned qualifiers_within(const Inst *type) {
    unsigned qualifiers = 0;
    FOR_EACH_ANNOTATION (annotation, type)
        qualifiers |= qualifier_bit(annotation->kind);
    FOR_EACH_ID_OPERAND (use, type)
        qualifiers |= type_is_aggregate(use->def) ? use->def->contents & CONTAINS_QUALIFIER : 0;
    return qualifiers;
}

static void set_qualifiers(Inst *type, unsigned qualifiers) {
    unsigned before = type->contents & CONTAINS_QUALIFIER;
    if (qualifiers == before)
        return;
    type->contents ^= qualifiers ^ before;
    FOR_EACH_USE (use, type)
        if (type_is_aggregate(use->user))
            set_qualifiers(use->user,
                           before & ~qualifiers
                               ? qualifiers_within(use->user)
                               : (use->user->contents & CONTAINS_QUALIFIER) | qualifiers);
}

// NULL where a walk through all the annotations is short anyway.
static MemberIndex *member_index_create(Module *module, const Inst *target) {
    enum { MAX_UNINDEXED_MEMBERS = 16 };
    if (target->op != SpvOpTypeStruct || target->operand_count <= MAX_UNINDEXED_MEMBERS)
        return NULL;
    uint32_t size = MAX_UNINDEXED_MEMBERS;
    while (size <= target->operand_count)
        size *= 2;
    MemberIndex *index = arena_alloc(module->arena, sizeof *index + size * sizeof(Annotation *));
    index->mask = size - 1;
    return index;
}

static void link_first(Annotation *annotation) {
    Inst *target = annotation->target;
    Annotation **bucket = annotation_bucket(target, annotation->member);
    annotation->next_in_bucket = *bucket;
    annotation->prev = NULL;
    annotation->next = target->annotations;
    if (annotation->next)
        annotation->next->prev = annotation;
    *bucket = target->annotations = annotation;
}

// It keeps its own links, for a loop that stands on it.
static void unlink_annotation(Annotation *annotation) {
    Inst *target = annotation->target;
    Annotation **link = annotation_bucket(target, annotation->member);
    while (*link != annotation)
        link = &(*link)->next_in_bucket;
    *link = annotation->next_in_bucket;
    *(annotation->prev ? &annotation->prev->next : &target->annotations) = annotation->next;
    if (annotation->next)
        annotation->next->prev = annotation->prev;
}

void annotation_attach(Module *module, Annotation *annotation) {
    Inst *target = annotation->target;
    if (!target->annotations)
        target->member_index = member_index_create(module, target);
    link_first(annotation);
    target->decorated |= (uint8_t)summary_bit(annotation->member, annotation->kind);

    unsigned qualifier = qualifier_bit(annotation->kind);
    module->has_volatile |= qualifier != 0;
    if (qualifier && type_is_aggregate(target))
        set_qualifiers(target, (target->contents & CONTAINS_QUALIFIER) | qualifier);
    module->has_decoration_ids |= annotation->ids != NULL;

    AnnotationList *list =
        annotation->kind == ANNOTATION_NAME ? &module->names : &module->decorations;
    annotation->next_written = NULL;
    *(list->last ? &list->last->next_written : &list->first) = annotation;
    list->last = annotation;
}

static SpvOp op_for(SpvOp op, uint32_t member) {
    bool whole = member == NO_MEMBER;
    switch ((uint32_t)op) {
    case SpvOpName:
    case SpvOpMemberName: return whole ? SpvOpName : SpvOpMemberName;
    case SpvOpDecorateString:
    case SpvOpMemberDecorateString: return whole ? SpvOpDecorateString : SpvOpMemberDecorateString;
    case SpvOpDecorateId:
    case SpvOpMemberDecorateIdEXT: return whole ? SpvOpDecorateId : SpvOpMemberDecorateIdEXT;
    default: return whole ? SpvOpDecorate : SpvOpMemberDecorate;
    }
}

Annotation *annotation_copy(Module *module, const Annotation *original, Inst *target,
                            uint32_t member) {
    Annotation *copy = arena_copy(module->arena, original, sizeof *original);
    copy->target = target;
    copy->member = member;
    copy->op = (uint16_t)op_for(original->op, member);
    annotation_attach(module, copy);
    return copy;
}

Annotation *annotation_add(Module *module, Inst *target, uint32_t member, SpvDecoration kind,
                           const uint32_t *words, uint32_t word_count) {
    Annotation pattern = {
        .kind = kind,
        .op = kind == ANNOTATION_NAME ? SpvOpName : SpvOpDecorate,
        .word_count = (uint16_t)word_count,
        .words = arena_copy(module->arena, words, word_count * sizeof(uint32_t)),
    };
    return annotation_copy(module, &pattern, target, member);
}

uint8_t decorations_summary(const Inst *inst) {
    unsigned summary = 0;
    FOR_EACH_ANNOTATION (annotation, inst)
        summary |= summary_bit(annotation->member, annotation->kind);
    return (uint8_t)summary;
}

static bool sums_up_alike(const Annotation *a, const Annotation *b) {
    return b && summary_bit(a->member, a->kind) == summary_bit(b->member, b->kind) &&
           qualifier_bit(a->kind) == qualifier_bit(b->kind);
}

// Whether another annotation gives the target's summaries all that this one does. Searching
// outwards keeps it cheap to remove a decoration from every member, in any order.
static bool has_stand_in(const Annotation *annotation) {
    const Annotation *newer = annotation->prev;
    const Annotation *older = annotation->next;
    while (newer || older) {
        if (sums_up_alike(annotation, newer) || sums_up_alike(annotation, older))
            return true;
        newer = newer ? newer->prev : NULL;
        older = older ? older->next : NULL;
    }
    return false;
}

void annotation_remove(Annotation *annotation) {
    Inst *target = annotation->target;
    unlink_annotation(annotation);
    annotation->target = NULL;
    if (annotation->kind == ANNOTATION_NAME || has_stand_in(annotation))
        return;
    target->decorated = decorations_summary(target);
    if (qualifier_bit(annotation->kind) && type_is_aggregate(target))
        set_qualifiers(target, qualifiers_within(target));
}

void annotations_renumber_members(Inst *type, const uint32_t *numbers) {
    Annotation *oldest = NULL;
    FOR_EACH_ANNOTATION (annotation, type) {
        if (annotation->member != NO_MEMBER && numbers[annotation->member] == NO_MEMBER)
            annotation_remove(annotation);
        else
            oldest = annotation;
    }
    type->annotations = NULL;
    type->member_index = member_index_create(inst_module(type), type);
    while (oldest) {
        Annotation *newer = oldest->prev;
        if (oldest->member != NO_MEMBER)
            oldest->member = numbers[oldest->member];
        link_first(oldest);
        oldest = newer;
    }
}

bool has_decoration(const Inst *target, SpvDecoration kind) {
    return annotation_find(target, NO_MEMBER, kind) != NULL;
}

bool any_member_has_decoration(const Inst *type, SpvDecoration kind) {
    if (type->decorated & DECORATED_MEMBERS)
        FOR_EACH_ANNOTATION (annotation, type)
            if (annotation->kind == kind && annotation->member != NO_MEMBER)
                return true;
    return false;
}

bool variable_or_member_has(const Inst *variable, SpvDecoration kind) {
    const Inst *type = type_pointee(variable->type);
    return has_decoration(variable, kind) ||
           (type && any_member_has_decoration(type_without_arrays(type), kind));
}

uint32_t decoration_value(const Inst *target, SpvDecoration kind, uint32_t absent) {
    const Annotation *annotation = annotation_find(target, NO_MEMBER, kind);
    return annotation && annotation->word_count ? annotation->words[0] : absent;
}

bool undecorate_member(Inst *type, uint32_t member, SpvDecoration kind) {
    bool found = false;
    for (Annotation *annotation; (annotation = annotation_find(type, member, kind)); found = true)
        annotation_remove(annotation);
    return found;
}

bool undecorate(Inst *target, SpvDecoration kind) {
    return undecorate_member(target, NO_MEMBER, kind);
}

void decorate_member(Inst *type, uint32_t member, SpvDecoration kind) {
    if (!annotation_find(type, member, kind))
        annotation_add(inst_module(type), type, member, kind, NULL, 0);
}

void decorate_member_with(Inst *type, uint32_t member, SpvDecoration kind, uint32_t value) {
    undecorate_member(type, member, kind);
    annotation_add(inst_module(type), type, member, kind, &value, 1);
}

void decorate(Inst *target, SpvDecoration kind) {
    decorate_member(target, NO_MEMBER, kind);
}

void decorate_with(Inst *target, SpvDecoration kind, uint32_t value) {
    decorate_member_with(target, NO_MEMBER, kind, value);
}

void annotations_copy_all(Module *module, const Inst *from, Inst *to) {
    if (!from->annotations)
        return;
    ArenaMark mark = arena_mark(module->scratch);
    VECTOR(const Annotation *) newest_first = {0};
    FOR_EACH_ANNOTATION (annotation, from)
        PUSH(module->scratch, &newest_first, annotation);
    while (newest_first.count) {
        const Annotation *annotation = POP(&newest_first);
        annotation_copy(module, annotation, to, annotation->member);
    }
    arena_release(module->scratch, mark);
}

void decorate_with_bits(Inst *to, unsigned bits) {
    bits &= ~(unsigned)to->decorated;
    for (unsigned i = 0; i < COUNT_OF(summarized); i++)
        if (bits & (1U << i))
            annotation_add(inst_module(to), to, NO_MEMBER, summarized[i], NULL, 0);
}

static bool annotations_alike(const Annotation *a, const Annotation *b) {
    return a->kind == b->kind && a->member == b->member && a->word_count == b->word_count &&
           (!a->word_count || memcmp(a->words, b->words, a->word_count * sizeof(uint32_t)) == 0);
}

static bool decorations_within(const Inst *part, const Inst *whole) {
    // Searching on from the last match is linear when both lists are in one order.
    const Annotation *start = whole->annotations;
    FOR_EACH_ANNOTATION (wanted, part) {
        if (wanted->kind == ANNOTATION_NAME)
            continue;
        const Annotation *candidate = start;
        while (!annotations_alike(wanted, candidate)) {
            candidate = candidate->next ? candidate->next : whole->annotations;
            if (candidate == start)
                return false;
        }
        start = candidate;
    }
    return true;
}

bool decorations_equal(const Inst *a, const Inst *b) {
    if (a->decorated != b->decorated)
        return false;
    return !(a->decorated & (DECORATED_OTHER | DECORATED_MEMBERS)) ||
           (decorations_within(a, b) && decorations_within(b, a));
}

// Hosts are little-endian, so a string's words are its bytes.
const char *member_name(const Inst *type, uint32_t member) {
    const Annotation *name = annotation_find(type, member, ANNOTATION_NAME);
    return name && *(const char *)name->words ? (const char *)name->words : NULL;
}

const char *inst_name(const Inst *inst) {
    return member_name(inst, NO_MEMBER);
}

void set_member_name(Inst *type, uint32_t member, const char *name) {
    enum { MAX_NAME_BYTES = 1 << 16 };
    Module *module = inst_module(type);
    size_t length = length_up_to(name, MAX_NAME_BYTES);
    uint32_t word_count = (uint32_t)(length / 4 + 1);
    uint32_t *words = NEW_ARRAY(module->scratch, uint32_t, word_count);
    memcpy(words, name, length);
    undecorate_member(type, member, ANNOTATION_NAME);
    annotation_add(module, type, member, ANNOTATION_NAME, words, word_count);
}

void set_name(Inst *target, const char *name) {
    set_member_name(target, NO_MEMBER, name);
}

static bool is_group_instruction(const Annotation *annotation) {
    return annotation->op == SpvOpDecorationGroup || annotation->op == SpvOpGroupDecorate ||
           annotation->op == SpvOpGroupMemberDecorate;
}

static bool has_copy_of(const Inst *target, uint32_t member, const Annotation *original) {
    Annotation copy = *original;
    copy.member = member;
    FOR_EACH_ANNOTATION_ON (present, target, member)
        if (annotations_alike(present, &copy) &&
            (!copy.ids || (present->ids && inst_equal(present->ids, copy.ids))))
            return true;
    return false;
}

// Groups may repeat a decoration that the validator would refuse to see twice on its target.
static void apply_group(Module *module, const Inst *group, Inst *target, uint32_t member) {
    FOR_EACH_ANNOTATION (annotation, group)
        if (annotation->kind != ANNOTATION_NAME && !is_group_instruction(annotation) &&
            !has_copy_of(target, member, annotation))
            annotation_copy(module, annotation, target, member);
}

void flatten_decoration_groups(Module *module) {
    FOR_EACH_DECORATION (each, module) {
        if (!is_group_instruction(each) || !each->ids)
            continue;
        bool of_members = each->op == SpvOpGroupMemberDecorate;
        FOR_EACH_ID_OPERAND (use, each->ids)
            apply_group(module, each->target, use->def,
                        of_members ? literal(each->ids, use_index(use) + 1) : NO_MEMBER);
    }
    FOR_EACH_DECORATION (each, module)
        if (each->op == SpvOpDecorationGroup)
            inst_discard(each->target);
    module->has_decoration_groups = false;
}

bool undecorate_everywhere(Module *module, SpvDecoration kind) {
    bool changed = false;
    FOR_EACH_DECORATION (decoration, module) {
        if (decoration->kind == kind) {
            annotation_remove(decoration);
            changed = true;
        }
    }
    return changed;
}
