// Names and decorations. They belong to their target and die with it.
#pragma once

#include "ir/core/module.h"

#define NO_MEMBER UINT32_MAX
#define ANNOTATION_NAME ((SpvDecoration)0x7FFFFFFE)

struct Annotation {
    Annotation *next, *prev;    // on the same target, newest first
    Annotation *next_in_bucket; // of the target's MemberIndex, or else the same as `next`
    Annotation *next_written;
    Inst *target;       // NULL once removed
    SpvDecoration kind; // or ANNOTATION_NAME; SpvDecorationMax for a group's own instructions
    uint32_t member;    // or NO_MEMBER
    uint16_t op;        // the instruction that writes it
    uint16_t word_count;
    const uint32_t *words; // its parameters, shared between copies
    // Parameters that are ids are instead the operands of this instruction. So are the targets of
    // an OpGroupDecorate, until editing begins. It is in no list, and uses them weakly.
    Inst *ids;
};

// A hash table of one struct's annotations, by member.
struct MemberIndex {
    uint32_t mask;
    Annotation *buckets[];
};

// The head of a chain that holds all of a member's annotations, and maybe others.
static inline Annotation **annotation_bucket(const Inst *target, uint32_t member) {
    MemberIndex *index = target->member_index;
    return index ? &index->buckets[member & index->mask] : &((Inst *)target)->annotations;
}

// Inst.decorated sums up an instruction's own decorations, so that most questions cost one test.
enum {
    DECORATED_RELAXED = 1 << 0,
    DECORATED_NON_UNIFORM = 1 << 1,
    DECORATED_NO_CONTRACTION = 1 << 2,
    DECORATED_NO_SIGNED_WRAP = 1 << 3,
    DECORATED_NO_UNSIGNED_WRAP = 1 << 4,
    DECORATED_OTHER = 1 << 5,
    DECORATED_MEMBERS = 1 << 6,
};

// What Inst.decorated must be.
uint8_t decorations_summary(const Inst *inst);

// The body may remove the current annotation.
#define FOR_EACH_ANNOTATION(annotation, inst)                                                      \
    for (Annotation *annotation = (inst)->annotations; annotation; annotation = annotation->next)

// The same for those of one member, or of the whole for NO_MEMBER. The cost does not depend on how
// many members there are.
#define FOR_EACH_ANNOTATION_ON(annotation, inst, wanted_member)                                    \
    for (Annotation *annotation = *annotation_bucket(inst, wanted_member); annotation;             \
         annotation = annotation->next_in_bucket)                                                  \
        if (annotation->member == (wanted_member))

// Every decoration in the module. The body may remove the current one.
#define FOR_EACH_DECORATION(decoration, module)                                                    \
    for (Annotation *decoration = (module)->decorations.first; decoration;                         \
         decoration = decoration->next_written)                                                    \
        if (decoration->target)

Annotation *annotation_find(const Inst *target, uint32_t member, SpvDecoration kind);
Annotation *annotation_add(Module *module, Inst *target, uint32_t member, SpvDecoration kind,
                           const uint32_t *words, uint32_t word_count);
Annotation *annotation_copy(Module *module, const Annotation *original, Inst *target,
                            uint32_t member);
void annotation_remove(Annotation *annotation);
// Hands an annotation that the reader has filled in to its target and to the module.
void annotation_attach(Module *module, Annotation *annotation);
// Gives each member the number `numbers[member]`. Those that get NO_MEMBER lose their annotations.
void annotations_renumber_members(Inst *type, const uint32_t *numbers);

bool has_decoration(const Inst *target, SpvDecoration kind);
bool any_member_has_decoration(const Inst *type, SpvDecoration kind);
// The decoration's first parameter, or `absent`.
uint32_t decoration_value(const Inst *target, SpvDecoration kind, uint32_t absent);

// SpvBuiltInMax for what is none.
static inline SpvBuiltIn built_in_of(const Inst *inst) {
    return (SpvBuiltIn)decoration_value(inst, SpvDecorationBuiltIn, SpvBuiltInMax);
}

// Whether a variable has the decoration, or any member of its block does.
bool variable_or_member_has(const Inst *variable, SpvDecoration kind);

// CONTAINS_COHERENT and CONTAINS_VOLATILE, as far as the target or its member is so decorated.
unsigned declared_qualifiers(const Inst *target, uint32_t member);
// The same for the members of a type, at any depth. This works out what type_contains then tells.
unsigned qualifiers_within(const Inst *type);

// These replace a decoration of the same kind, so none is ever there twice.
void decorate(Inst *target, SpvDecoration kind);
void decorate_with(Inst *target, SpvDecoration kind, uint32_t value);
void decorate_member(Inst *type, uint32_t member, SpvDecoration kind);
void decorate_member_with(Inst *type, uint32_t member, SpvDecoration kind, uint32_t value);
bool undecorate(Inst *target, SpvDecoration kind);
bool undecorate_member(Inst *type, uint32_t member, SpvDecoration kind);
bool undecorate_everywhere(Module *module, SpvDecoration kind);

// Copies names and decorations, of members too, to a target that has none.
void annotations_copy_all(Module *module, const Inst *from, Inst *to);
// Gives `to` those of the DECORATED_* bits from RELAXED to NO_UNSIGNED_WRAP that it lacks.
void decorate_with_bits(Inst *to, unsigned bits);
// Before `replacement` stands in for `value`: NonUniform must stay on the operand that is consumed.
static inline void pass_on_non_uniform(const Inst *value, Inst *replacement) {
    if ((value->decorated & DECORATED_NON_UNIFORM) && !inst_is_global(replacement) &&
        replacement->op != SpvOpVariable)
        decorate_with_bits(replacement, DECORATED_NON_UNIFORM);
}

// Whether two instructions have the same decorations, of members too. Names do not count.
bool decorations_equal(const Inst *a, const Inst *b);

// NULL where there is no name, or an empty one.
const char *inst_name(const Inst *inst);
const char *member_name(const Inst *type, uint32_t member);
void set_name(Inst *target, const char *name);
void set_member_name(Inst *type, uint32_t member, const char *name);

// Gives each target of a decoration group its own decorations, and removes the groups.
void flatten_decoration_groups(Module *module);
