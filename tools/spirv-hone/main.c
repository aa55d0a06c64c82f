// spirv-hone, the command line. All that it knows of SPIR-V comes through hone.h.
#include "tools/common/system.h"
#include "tools/spirv-hone/command.h"
#include "tools/spirv-hone/outcome.h"

static ExitStatus run_single(const Command *command) {
    Outcome outcome = process_file(command->optimizer, command->paths[0]);
    outcome_write(&outcome, command->output, command->reflection, false);
    outcome_print(stderr, &outcome);
    outcome_destroy(&outcome);
    return outcome.failed ? EXIT_FAILED : EXIT_OK;
}

static ExitStatus compare(const Command *command, const Outcome *original, const Outcome *changed) {
    size_t original_count = 0, changed_count = 0;
    const uint32_t *original_words = hone_result_words(original->result, &original_count);
    const uint32_t *changed_words = hone_result_words(changed->result, &changed_count);
    hone_result *result = hone_optimizer_compare(command->optimizer, original_words, original_count,
                                                 changed_words, changed_count);
    hone_status status = hone_result_status(result);
    print_result(status == HONE_STATUS_FAILED ? stderr : stdout, changed->name, result);
    hone_result_destroy(result);
    if (status == HONE_STATUS_INCONCLUSIVE)
        return EXIT_INCONCLUSIVE;
    return status == HONE_STATUS_OK ? EXIT_OK : EXIT_FAILED;
}

static ExitStatus run_compare(const Command *command) {
    Outcome original = process_file(command->optimizer, command->paths[0]);
    Outcome changed = process_file(command->optimizer, command->paths[1]);
    outcome_print(stderr, &original);
    outcome_print(stderr, &changed);
    ExitStatus status =
        original.failed || changed.failed ? EXIT_FAILED : compare(command, &original, &changed);
    outcome_destroy(&original);
    outcome_destroy(&changed);
    return status;
}

static void print_version(void) {
    printf("spirv-hone %s\n", hone_version());
    print_build();
}

static ExitStatus run_command(const Command *command) {
    switch (command->mode) {
    case MODE_SINGLE: return run_single(command);
    case MODE_BATCH:
    case MODE_CHECK: return run_batch(command);
    case MODE_COMPARE: return run_compare(command);
    case MODE_HELP: print_help(); break;
    case MODE_VERSION: print_version(); break;
    }
    return EXIT_OK;
}

static int start(int argc, char **argv) {
    program_start("spirv-hone");
    Command command;
    parse_command(&command, argc - 1, (const char *const *)argv + 1);
    ExitStatus status = run_command(&command);
    command_destroy(&command);
    return program_finish(status);
}

PROGRAM_ENTRY(start)
