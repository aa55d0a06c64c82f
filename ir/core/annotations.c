#include "ir/core/annotations.h"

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
    FOR_EACH_ANNOTATION (annotation, target)
        if (annotation->kind == kind && annotation->member == member)
            return annotation;
    return NULL;
}

void annotation_attach(Module *module, Annotation *annotation) {
    Inst *target = annotation->target;
    annotation->next = target->annotations;
    target->annotations = annotation;
    target->decorated |= (uint8_t)summary_bit(annotation->member, annotation->kind);

    if (annotation->kind == SpvDecorationVolatile || annotation->kind == SpvDecorationCoherent)
        module->has_volatile = true;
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

void annotation_remove(Annotation *annotation) {
    Inst *target = annotation->target;
    annotation->target = NULL;
    target->decorated = 0;
    for (Annotation **link = &target->annotations; *link;) {
        if (*link == annotation) {
            *link = annotation->next;
        } else {
            target->decorated |= (uint8_t)summary_bit((*link)->member, (*link)->kind);
            link = &(*link)->next;
        }
    }
}

bool has_decoration(const Inst *target, SpvDecoration kind) {
    return annotation_find(target, NO_MEMBER, kind) != NULL;
}

bool member_has_decoration(const Inst *type, uint32_t member, SpvDecoration kind) {
    return annotation_find(type, member, kind) != NULL;
}

bool any_member_has_decoration(const Inst *type, SpvDecoration kind) {
    if (type->decorated & DECORATED_MEMBERS)
        FOR_EACH_ANNOTATION (annotation, type)
            if (annotation->kind == kind && annotation->member != NO_MEMBER)
                return true;
    return false;
}

uint32_t member_decoration_value(const Inst *type, uint32_t member, SpvDecoration kind,
                                 uint32_t absent) {
    const Annotation *annotation = annotation_find(type, member, kind);
    return annotation && annotation->word_count ? annotation->words[0] : absent;
}

uint32_t decoration_value(const Inst *target, SpvDecoration kind, uint32_t absent) {
    return member_decoration_value(target, NO_MEMBER, kind, absent);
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
    size_t length = strnlen(name, MAX_NAME_BYTES);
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
    FOR_EACH_ANNOTATION (present, target)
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
    for (Annotation *each = module->decorations.first; each; each = each->next_written) {
        if (!each->target || !is_group_instruction(each) || !each->ids)
            continue;
        bool of_members = each->op == SpvOpGroupMemberDecorate;
        FOR_EACH_ID_OPERAND (use, each->ids)
            apply_group(module, each->target, use->def,
                        of_members ? literal(each->ids, use_index(use) + 1) : NO_MEMBER);
    }
    for (Annotation *each = module->decorations.first; each; each = each->next_written)
        if (each->target && each->op == SpvOpDecorationGroup)
            inst_discard(each->target);
    module->has_decoration_groups = false;
}
