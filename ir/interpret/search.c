#include "ir/interpret/search.h"

enum {
    PLAIN_TRIALS = 90, // twice each pair of input styles
    FEW_TRIALS = 8,
    RESEEDED_TRIALS = 32,
    TRIES_FOR_A_LEAD = 64, // without coming nearer
    ALL_TRIES_FOR_A_LEAD = 256,
    MAX_PATIENCE = 3,
    STEPS_TO_SET_UP = 512,

    // Steps of the original, over all trials.
    PLAIN_BUDGET = 1 << 24,
    BUDGET_SINCE_GAIN = 1 << 25,
    BUDGET = 1 << 27,

    // And of one invocation. Each degree of patience allows eight times as many.
    FIRST_STEP_LIMIT = 1 << 15,
    CHEAP_TRIAL = 1 << 18,
};

Search search_start(Arena *arena, const CompareOptions *options, const Hints *hints,
                    Coverage coverage, const Module *original) {
    return (Search){
        .arena = arena,
        .options = options,
        .hints = hints,
        .coverage = coverage,
        .trace = trace_create(arena, original),
        .leads = NEW_ARRAY(arena, Lead, coverage.targets.count),
    };
}

static bool has_most(const Coverage *coverage, TargetKind kind) {
    return 4 * coverage->covered[kind] >= 3 * coverage->total[kind];
}

static bool is_enough(const Search *search) {
    const Coverage *coverage = &search->coverage;
    return search->observed >= FEW_TRIALS && has_most(coverage, COVER_STORE) &&
           has_most(coverage, COVER_BLOCK) && has_most(coverage, COVER_WORK);
}

// Cheap leads get more tries than dear ones.
static Lead *best_lead(const Search *search) {
    Lead *best = NULL;
    uint64_t least = UINT64_MAX;
    uint32_t effort = is_enough(search) ? 1 : 8;
    for (uint32_t i = 0; i < search->coverage.targets.count; i++) {
        Lead *lead = &search->leads[i];
        if (!lead->attempt || search->coverage.targets.items[i].is_covered ||
            lead->tries >= TRIES_FOR_A_LEAD * effort ||
            lead->all_tries >= ALL_TRIES_FOR_A_LEAD * effort)
            continue;
        uint64_t cost = (uint64_t)(lead->tries + 1 + lead->all_tries / 4) *
                        (lead->attempt->steps + CHEAP_TRIAL / 4);
        // A select hides little code, and so waits for every branch.
        if (search->coverage.targets.items[i].inst->op == SpvOpSelect)
            cost |= (uint64_t)1 << 62;
        if (cost < least) {
            least = cost;
            best = lead;
        }
    }
    return best;
}

static void follow(Search *search, Lead *lead) {
    uint64_t hash = hash_with(search->options->seed.seed, search->trace.trial);
    lead->tries++;
    lead->all_tries++;
    search->patience = lead->patience;
    if (!lead->distance && lead->attempt->ran_out && lead->tries % 4 == 2 &&
        lead->patience < MAX_PATIENCE) {
        search->patience = ++lead->patience;
        search->recipe = lead->attempt->recipe;
    } else if (draw(&hash, 8)) {
        uint32_t sources = lead->sources && draw(&hash, 8) ? lead->sources : UINT32_MAX;
        search->recipe = steer(lead->attempt, sources, lead->distance ? lead->distance - 1 : 0,
                               search->hints, hash);
    } else {
        search->recipe = reseed(lead->attempt, hash & UINT16_MAX);
    }
}

static void take_plain_seed(Search *search) {
    search->recipe = search->options->seed;
    search->recipe.seed += search->plain_trials++;
    search->is_plain = true;
}

static bool has_steps_left(const Search *search) {
    if (!is_enough(search))
        return search->steps < 2 * (uint64_t)BUDGET;
    return search->steps < BUDGET && search->steps - search->steps_at_gain < BUDGET_SINCE_GAIN;
}

// What only a search reaches would otherwise be compared on one set of data.
static bool repeat_a_gain(Search *search) {
    uint32_t wanted =
        search->gains.count < RESEEDED_TRIALS / 4 ? 4 * search->gains.count : RESEEDED_TRIALS;
    if (search->reseeded >= wanted || search->reseeded_steps > PLAIN_BUDGET)
        return false;
    const Attempt *gain =
        search->gains.items[search->gains.count - 1 - search->reseeded % search->gains.count];
    search->recipe = reseed(gain, search->options->seed.seed + search->reseeded++);
    search->patience = gain->patience;
    search->reseeded_steps += gain->steps;
    search->must_compare = true;
    return true;
}

static bool choose(Search *search) {
    uint32_t trials = search->options->trials;
    if (trials && search->trace.trial >= trials)
        return false;
    // A lone trial repeats one that may have run under any limit.
    search->patience = trials == 1 ? MAX_PATIENCE : 0;
    search->is_plain = search->must_compare = false;
    bool wants_plain = search->plain_trials < PLAIN_TRIALS && search->plain_steps < PLAIN_BUDGET;
    Lead *lead = !wants_plain && (trials || has_steps_left(search)) ? best_lead(search) : NULL;
    if (lead && (!trials || search->trace.trial % 2)) {
        follow(search, lead);
        return true;
    }
    bool needs_more = search->observed < FEW_TRIALS && search->coverage.total[COVER_STORE] &&
                      has_steps_left(search) && search->plain_trials < 4 * PLAIN_TRIALS;
    if (!wants_plain && !trials && repeat_a_gain(search))
        return true;
    take_plain_seed(search);
    return wants_plain || trials || needs_more;
}

bool search_next(Search *search) {
    if (!choose(search))
        return false;
    search->step_limit = (uint64_t)FIRST_STEP_LIMIT << 3 * search->patience;
    search->trace = (Trace){.ways = search->trace.ways, .trial = search->trace.trial + 1};
    return true;
}

bool search_wants_comparison(const Search *search, const Machine *original) {
    if (search->is_plain || search->must_compare || original->steps < CHEAP_TRIAL ||
        search->observed < FEW_TRIALS)
        return true;
    for (uint32_t i = 0; i < search->coverage.targets.count; i++) {
        const CoverTarget *target = &search->coverage.targets.items[i];
        if (!target->is_covered && target_was_met(&search->trace, target))
            return true;
    }
    return false;
}

typedef struct Lesson {
    Search *search;
    const Draws *draws;
    const Machine *original;
    Attempt *attempt; // made when first needed
} Lesson;

static const Attempt *attempt_of(Lesson *lesson) {
    if (!lesson->attempt) {
        lesson->attempt = arena_alloc_uninitialized(lesson->search->arena, sizeof(Attempt));
        *lesson->attempt =
            (Attempt){lesson->search->recipe, *lesson->draws, lesson->original->steps,
                      lesson->original->outcome == OUTCOME_TOO_LONG, lesson->search->patience};
    }
    return lesson->attempt;
}

// As near as before is taken too if it is cheaper, which keeps the search moving on level ground.
static void offer(Lesson *lesson, Lead *lead, uint32_t distance, uint32_t progress,
                  uint32_t sources) {
    bool is_nearer = !lead->attempt || distance < lead->distance ||
                     (distance == lead->distance && progress > lead->progress);
    bool is_as_near = distance == lead->distance && progress == lead->progress;
    if (!is_nearer && !(is_as_near && lesson->original->steps < lead->attempt->steps))
        return;
    *lead = (Lead){attempt_of(lesson),
                   sources,
                   distance,
                   progress,
                   is_nearer ? 0 : lead->tries,
                   lead->all_tries,
                   lesson->search->patience};
}

// A trial that met something new but does not count is a lead for the last such target. Near misses
// of one that does not count are of less worth than any of one that does.
static void learn_leads(Lesson *lesson, Reach reach) {
    enum { PENALTY = MAX_DETAIL + 1 };
    Search *search = lesson->search;
    const Trace *trace = &search->trace;
    Lead *furthest = search->observed ? NULL : search->leads;
    uint32_t progress = trace->sizes_accepted;
    for (uint32_t i = 0; i < search->coverage.targets.count; i++) {
        const CoverTarget *target = &search->coverage.targets.items[i];
        const Way *way = target_way(trace, target);
        bool was_met = target_was_met(trace, target);
        progress += was_met;
        if (target->is_covered)
            continue;
        if (was_met && (target->kind == COVER_BLOCK || target->kind == COVER_STORE))
            furthest = &search->leads[i];
        else if (!was_met && way->missed_in == trace->trial)
            offer(lesson, &search->leads[i],
                  1 + way->distance + (reach == REACH_NONE ? PENALTY : 0), 0, way->sources);
    }
    bool has_failed = reach == REACH_NONE || trace->trouble;
    if (furthest && reach != REACH_OBSERVED && has_failed)
        offer(lesson, furthest, 0, progress,
              lesson->original->outcome == OUTCOME_TOO_LONG ? trace->latest_sources
                                                            : trace->trouble);
}

// A store that ran but had nothing defined to store, or only zeros, is a lead too.
static void learn_idle_stores(Lesson *lesson) {
    Search *search = lesson->search;
    for (uint32_t i = 0; i < search->coverage.targets.count; i++) {
        const CoverTarget *target = &search->coverage.targets.items[i];
        if ((target->kind == COVER_STORE || target->kind == COVER_WORK) && !target->is_covered &&
            search->trace.ways[target->inst->block->label->index]->taken_in ==
                search->trace.trial &&
            !target_was_met(&search->trace, target))
            offer(lesson, &search->leads[i], 1, lesson->original->outcome == OUTCOME_FINISHED,
                  search->trace.trouble);
    }
}

void search_learn(Search *search, const Draws *draws, const Machine *original, Reach reach) {
    Lesson lesson = {search, draws, original, NULL};
    uint64_t steps =
        STEPS_TO_SET_UP + original->steps + original->load_steps + search->coverage.targets.count;
    search->steps += steps;
    search->plain_steps += search->is_plain ? steps : 0;
    search->observed += reach == REACH_OBSERVED;
    if (reach == REACH_OBSERVED && coverage_add(&search->coverage, &search->trace)) {
        search->steps_at_gain = search->steps;
        if (!search->is_plain || search->plain_steps >= PLAIN_BUDGET / 4)
            PUSH(search->arena, &search->gains, attempt_of(&lesson));
    }
    learn_leads(&lesson, reach);
    learn_idle_stores(&lesson);
}
