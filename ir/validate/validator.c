#include "ir/validate/validator.h"

#include "ir/validate/rules/chapters.h"
#include "ir/validate/words/requirements.h"

// Real modules take about one step for every ten words.
enum { STEPS_PER_WORD = 16, FREE_STEPS = 1 << 16 };

static bool may_go_on(const Checker *checker) {
    return !checker->is_lost && !checker->is_broken;
}

static void apply_rules(Checker *checker, size_t word_count) {
    static void (*const in_order[])(Checker *) = {
        collect_decorations, collect_entry_points, check_globals,   order_calls,
        check_functions,     check_preamble,       check_interfaces};
    Definitions definitions;
    split_words(checker, word_count, &definitions);
    if (checker->judgement.validity != VALIDITY_VALID)
        return;
    declare_features(checker);
    lay_out_module(checker, &definitions);
    for (size_t i = 0; i < COUNT_OF(in_order) && may_go_on(checker); i++)
        in_order[i](checker);
}

Judgement judge_words(Context *context, const ValidatorRules *rules, const uint32_t *words,
                      size_t word_count) {
    ArenaMark start = arena_mark(&context->scratch);
    Checker checker = {.context = context,
                       .scratch = &context->scratch,
                       .rules = rules,
                       .steps_left = FREE_STEPS + (uint64_t)STEPS_PER_WORD * word_count,
                       .words = words,
                       .is_vulkan = rules->environment.api == API_VULKAN};
    apply_rules(&checker, word_count);
    arena_release(&context->scratch, start);
    return checker.judgement;
}
