// --pipeline. The files are read, run and reported together, and none is written unless all pass.
#include "tools/common/files.h"
#include "tools/spirv-hone/batch.h"

#include <stdlib.h>

// Returns whether all could be read. If not, each outcome has failed.
static bool read_inputs(const Inputs *inputs, Outcome *outcomes, hone_input *contents) {
    bool has_all = true;
    for (size_t i = 0; i < inputs->count; i++) {
        Bytes bytes = {0};
        outcomes[i] = outcome_read(inputs->items[i].path, &bytes);
        contents[i] = (hone_input){bytes.data, bytes.size};
        has_all &= !outcomes[i].failed;
    }
    for (size_t i = 0; i < inputs->count && !has_all; i++)
        if (!outcomes[i].failed)
            outcome_fail(&outcomes[i],
                         format_string("the pipeline fails in another of its modules"));
    return has_all;
}

// An interrupt waits, as it would leave stages that do not fit together.
static void write_outputs(const Command *command, const Inputs *inputs, Outcome *outcomes,
                          const hone_result *result) {
    hold_interrupts();
    const char *reflection = hone_result_text(result, HONE_TEXT_REFLECTION);
    if (reflection)
        outcome_save(outcomes, command->reflection, reflection, strlen(reflection), true);
    for (size_t i = 0; i < inputs->count; i++) {
        char *path = output_path(command, &inputs->items[i]);
        if (i && outcomes[i - 1].failed)
            outcome_fail(&outcomes[i], format_string("not written, after the failure before"));
        outcome_write(&outcomes[i], path, NULL, true);
        free(path);
    }
    release_interrupts();
}

void run_pipeline(Batch *batch, const Command *command, const Inputs *inputs) {
    Outcome *outcomes = must_have(calloc(inputs->count, sizeof *outcomes));
    hone_input *contents = must_have(calloc(inputs->count, sizeof *contents));
    hone_result *result = NULL;
    if (read_inputs(inputs, outcomes, contents)) {
        result = hone_optimizer_run_pipeline(command->optimizer, contents, inputs->count);
        for (size_t i = 0; i < inputs->count; i++)
            outcome_take(&outcomes[i], hone_result_module(result, i));
    }
    if (command->mode == MODE_BATCH && hone_result_status(result) == HONE_STATUS_OK)
        write_outputs(command, inputs, outcomes, result);
    for (size_t i = 0; i < inputs->count; i++) {
        batch_record(batch, i, &outcomes[i]);
        outcome_destroy(&outcomes[i]);
        free((void *)contents[i].bytes);
    }
    hone_result_destroy(result);
    free(contents);
    free(outcomes);
}
