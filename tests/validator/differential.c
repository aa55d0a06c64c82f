// Our validator against SPIRV-Tools', on mutants of modules that are valid.
//
// Usage: differential SEED REFUSED FOLDER MODULE...
// It goes on until SPIRV-Tools has refused REFUSED mutants, and saves each disagreement in FOLDER.
#include "ir/validate/validator.h"
#include "tests/fuzz/mutate.h"
#include "tests/fuzz/samples.h"
#include "tests/validator/mutator.h"
#include "tools/common/files.h"
#include "tools/libhone/spirv_tools/validator.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_WORDS = 1 << 15,
    ROOM = 1024,
    MAX_STEPS = 8,
    SECONDS_FOR_A_VERDICT = 10,
    MAX_SAVED = 200
};

typedef struct Seed {
    Binary binary;
    ValidatorRules rules;
} Seed;

// Shared with the process that does the work, as SPIRV-Tools may crash or hang on a mutant.
typedef struct Progress {
    uint64_t walk, refused, accepted, crashed, undecided, disagreements;
    bool is_asking;
    Validity ours;
    char reason[200];
    ValidatorRules rules;
    size_t count;
    uint32_t words[MAX_WORDS + ROOM];
} Progress;

typedef struct Campaign {
    VECTOR(Seed) seeds;
    uint64_t seed, wanted;
    const char *folder;
    Progress *progress;
} Campaign;

// Without a way out: running out of memory is a failure too.
static Validity judge(const ValidatorRules *rules, Binary binary, char reason[200]) {
    Context context;
    context_init(&context);
    Judgement judgement = judge_words(&context, rules, binary.words, binary.word_count);
    const Finding *first = judgement.findings.items;
    (void)snprintf(reason, 200, "%s", judgement.findings.count ? first->message : "valid");
    context_destroy(&context);
    return judgement.validity;
}

static void add_seeds(Context *context, Campaign *campaign, Binary binary) {
    static const char *const environments[] = {"spv1.6",          "vulkan1.0", "vulkan1.1",
                                               "vulkan1.1spv1.4", "vulkan1.2", "vulkan1.3",
                                               "vulkan1.4"};
    static const uint32_t needs[] = {0, RELAX_SCALAR_LAYOUT, RELAX_ALL};
    char reason[200];
    for (size_t i = 0; i < COUNT_OF(environments) && binary.word_count <= MAX_WORDS; i++) {
        Seed seed = {binary, DEFAULT_VALIDATOR_RULES};
        environment_named(environments[i], &seed.rules.environment);
        for (size_t j = 0; j < COUNT_OF(needs); j++) {
            seed.rules.relaxations = needs[j];
            if (judge(&seed.rules, binary, reason) == VALIDITY_VALID) {
                PUSH(&context->arena, &campaign->seeds, seed);
                break;
            }
        }
    }
}

static void record_verdict(const Campaign *campaign, bool is_accepted) {
    Progress *progress = campaign->progress;
    progress->undecided += progress->ours == VALIDITY_UNDECIDED;
    if (progress->ours != (is_accepted ? VALIDITY_INVALID : VALIDITY_VALID) ||
        progress->disagreements++ >= MAX_SAVED)
        return;
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%llu-%llu-%s-%x.spv", campaign->folder,
                   (unsigned long long)campaign->seed, (unsigned long long)progress->walk,
                   progress->rules.environment.name, progress->rules.relaxations);
    write_file(path, progress->words, progress->count * sizeof(uint32_t));
    printf("%s: SPIRV-Tools %s it, and we say: %s\n", path, is_accepted ? "accepts" : "refuses",
           progress->reason);
    (void)fflush(stdout);
}

// Changes a module again and again, for as long as it stays valid.
static void walk(const Campaign *campaign) {
    Progress *progress = campaign->progress;
    uint64_t random = (campaign->seed << 40 ^ progress->walk) * 0x9E3779B97F4A7C15U;
    const Seed *seed = &campaign->seeds.items[random_below(&random, campaign->seeds.count)];
    progress->rules = seed->rules;
    if (!random_below(&random, 4))
        progress->rules.relaxations ^=
            1U << random_below(&random, (size_t)__builtin_popcount(RELAX_ALL));
    progress->count = seed->binary.word_count;
    memcpy(progress->words, seed->binary.words, progress->count * sizeof(uint32_t));
    for (uint32_t step = 0; step < MAX_STEPS; step++) {
        progress->count =
            mutate_for_validation(progress->words, progress->count, MAX_WORDS + ROOM, &random);
        Binary mutant = {progress->words, progress->count};
        alarm(SECONDS_FOR_A_VERDICT);
        progress->ours = judge(&progress->rules, mutant, progress->reason);
        progress->is_asking = true;
        bool is_accepted = is_valid(progress->rules, mutant);
        progress->is_asking = false;
        ++*(is_accepted ? &progress->accepted : &progress->refused);
        record_verdict(campaign, is_accepted);
        if (!is_accepted || progress->ours != VALIDITY_VALID)
            return;
    }
}

// Returns false if it was our own code that crashed or hung.
static bool run(const Campaign *campaign) {
    Progress *progress = campaign->progress;
    for (; progress->refused < campaign->wanted; progress->walk++) {
        int status = 0;
        if (!fork()) {
            for (; progress->refused < campaign->wanted; progress->walk++)
                walk(campaign);
            _exit(EXIT_SUCCESS);
        }
        if (wait(&status) < 0 || (status && !progress->is_asking)) {
            progress->ours = VALIDITY_VALID;
            (void)snprintf(progress->reason, sizeof progress->reason, "nothing, as we crash");
            record_verdict(campaign, false);
            return false;
        }
        if (status) {
            progress->is_asking = false;
            progress->crashed++;
            record_verdict(campaign, false);
        }
    }
    return true;
}

int main(int argc, char **argv) {
    if (argc < 5) {
        (void)fputs("usage: differential SEED REFUSED FOLDER MODULE...\n", stderr);
        return EXIT_FAILURE;
    }
    Context context;
    context_init(&context);
    Campaign campaign = {.seed = strtoull(argv[1], NULL, 10),
                         .wanted = strtoull(argv[2], NULL, 10),
                         .folder = argv[3]};
    Progress *progress = campaign.progress =
        mmap(NULL, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    BinaryVector samples = load_samples(&context, argv + 4, argc - 4);
    for (uint32_t i = 0; i < samples.count; i++)
        add_seeds(&context, &campaign, samples.items[i]);
    bool finished = progress != MAP_FAILED && campaign.seeds.count && run(&campaign);
    if (finished)
        printf("validator: SPIRV-Tools refused %llu mutants, accepted %llu and failed on %llu; we "
               "left %llu undecided, and disagree on %llu\n",
               (unsigned long long)progress->refused, (unsigned long long)progress->accepted,
               (unsigned long long)progress->crashed, (unsigned long long)progress->undecided,
               (unsigned long long)progress->disagreements);
    context_destroy(&context);
    return finished && !progress->disagreements ? EXIT_SUCCESS : EXIT_FAILURE;
}
