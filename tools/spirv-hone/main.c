// spirv-hone, the command line. All that it knows of SPIR-V comes through hone.h.
#include "tools/spirv-hone/command.h"
#include "tools/spirv-hone/outcome.h"

static ExitStatus run_single(const Command *command) {
    Outcome outcome = process_file(command->optimizer, command->paths[0]);
    outcome_write(&outcome, command->output, false);
    outcome_print(stderr, &outcome);
    outcome_destroy(&outcome);
    return outcome.failed ? EXIT_FAILED : EXIT_OK;
}

static ExitStatus run_command(const Command *command) {
    switch (command->mode) {
    case MODE_SINGLE: return run_single(command);
    case MODE_BATCH:
    case MODE_CHECK: return run_batch(command);
    case MODE_COMPARE: break;
    case MODE_HELP: print_help(); break;
    case MODE_VERSION:
        printf("spirv-hone %s, with SPIRV-Tools %s\n", hone_version(), hone_validator_version());
        break;
    }
    return EXIT_OK;
}

int main(int argc, char **argv) {
    program_start("spirv-hone");
    Command command;
    parse_command(&command, argc - 1, (const char *const *)argv + 1);
    ExitStatus status = run_command(&command);
    command_destroy(&command);
    return program_finish(status);
}
