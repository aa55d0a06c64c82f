#include "ir/validate/words/checker.h"

const Details no_details;
const Instruction nothing = {.shape = SHAPE_OTHER, .type = &nothing, .details = &no_details};

bool has_extension(const Checker *checker, const char *name) {
    for (uint32_t i = 0; i < checker->extensions.count; i++)
        if (!strcmp(checker->extensions.items[i], name))
            return true;
    return false;
}

const Instruction *find_mode(const Body *body, SpvExecutionMode kind) {
    FOR_EACH (const Instruction, mode, &body->modes)
        if (word(mode, MODE_KIND) == kind)
            return mode;
    return NULL;
}

uint32_t mode_value(const Body *body, SpvExecutionMode kind) {
    const Instruction *mode = find_mode(body, kind);
    return mode ? word(mode, MODE_VALUE) : 0;
}

Details *details_for(Checker *checker, Instruction *inst) {
    if (inst->details == &no_details)
        inst->details = NEW(checker->scratch, Details);
    return (Details *)inst->details;
}

typedef struct SeenWords {
    const uint32_t *words;
    uint64_t kind;
    uint32_t count;
} SeenWords;

bool is_first_with_words(Checker *checker, uint64_t kind, const uint32_t *words, uint32_t count) {
    if (!checker->seen) {
        uint32_t size = 16;
        while (size < checker->declaration_count + checker->declaration_count / 2)
            size *= 2;
        checker->seen = NEW_ARRAY(checker->scratch, SeenWords, size);
        checker->seen_mask = size - 1;
    }
    uint32_t hash = hash_mix((uint32_t)(kind >> 32), (uint32_t)kind);
    for (uint32_t i = 0; i < count; i++)
        hash = hash_mix(hash, words[i]);
    for (;; hash++) {
        SeenWords *seen = &checker->seen[hash & checker->seen_mask];
        if (!seen->words) {
            *seen = (SeenWords){words, kind, count};
            return true;
        }
        if (seen->kind == kind && seen->count == count &&
            !memcmp(seen->words, words, count * sizeof *words))
            return false;
    }
}

void watch_uses(Checker *checker, Instruction *def) {
    // Whatever may name a function early may name any.
    bool is_plain_function =
        def->op == SpvOpFunction && !is_pointer(def->type) && fits(def->type, COMPUTABLE);
    if (is(def, IS_NAMED_EARLY) && !is_plain_function)
        doubt(checker, def, "its uses are limited, and one comes before it");
    def->facts |= IS_WATCHED;
}
