#include "tools/spirv-hone/outcome.h"

#include <stdlib.h>

static void add_finding(Outcome *outcome, Finding finding) {
    size_t size = (outcome->finding_count + 1) * sizeof finding;
    outcome->findings = must_have(realloc(outcome->findings, size));
    outcome->findings[outcome->finding_count++] = finding;
}

void outcome_fail(Outcome *outcome, char *message) {
    outcome->failed = true;
    outcome->own_message = message;
    outcome->output_bytes = 0;
    add_finding(outcome, (Finding){.severity = HONE_SEVERITY_ERROR, .message = message});
}

Outcome outcome_read(const char *path, Bytes *bytes) {
    Outcome outcome = {.name = input_name(path)};
    int error = read_file(path, bytes);
    if (error) {
        *bytes = (Bytes){0};
        outcome_fail(&outcome, format_string("cannot read: %s", read_error_text(error)));
    }
    outcome.input_bytes = bytes->size;
    return outcome;
}

void outcome_take(Outcome *outcome, const hone_result *result) {
    size_t word_count = 0;
    outcome->result = result;
    outcome->is_undecided = hone_result_status(result) == HONE_STATUS_UNDECIDED;
    outcome->failed = !hone_result_words(result, &word_count) && !outcome->is_undecided;
    outcome->output_bytes = word_count * sizeof(uint32_t);
    for (const hone_diagnostic *diagnostic = hone_result_diagnostics(result); diagnostic;
         diagnostic = hone_diagnostic_next(diagnostic))
        add_finding(outcome, finding_of(diagnostic));
}

Outcome process_file(const hone_optimizer *optimizer, const char *path) {
    Bytes input;
    Outcome outcome = outcome_read(path, &input);
    if (outcome.failed)
        return outcome;
    outcome.own_result = hone_optimizer_run_bytes(optimizer, input.data, input.size);
    free(input.data);
    outcome_take(&outcome, outcome.own_result);
    return outcome;
}

void outcome_save(Outcome *outcome, const char *path, const void *data, size_t size,
                  bool make_folders) {
    if (outcome->failed)
        return;
    int error = make_folders ? make_parent_folders(path) : 0;
    if (!error)
        error = write_file(path, data, size);
    if (error)
        outcome_fail(outcome, format_string("cannot write %s: %s",
                                            is_standard_stream(path) ? "to standard output" : path,
                                            strerror(error)));
}

void outcome_write(Outcome *outcome, const char *path, const char *reflection_path,
                   bool make_folders) {
    const char *reflection = hone_result_text(outcome->result, HONE_TEXT_REFLECTION);
    if (reflection && reflection_path)
        outcome_save(outcome, reflection_path, reflection, strlen(reflection), make_folders);
    const void *data = hone_result_text(outcome->result, HONE_TEXT_ASSEMBLY);
    if (data && !outcome->failed)
        outcome->output_bytes = strlen(data);
    else
        data = hone_result_words(outcome->result, NULL);
    outcome_save(outcome, path, data, outcome->output_bytes, make_folders);
}

void outcome_print(FILE *stream, const Outcome *outcome) {
    const char *log = hone_result_text(outcome->result, HONE_TEXT_LOG);
    if (log)
        fputs(log, stream);
    for (size_t i = 0; i < outcome->finding_count; i++)
        print_finding(stream, outcome->name, outcome->findings[i]);
}

void outcome_destroy(Outcome *outcome) {
    hone_result_destroy(outcome->own_result);
    free(outcome->findings);
    free(outcome->own_message);
}

static size_t text_bytes(const char *text) {
    return text ? strlen(text) + 1 : 0;
}

static const char *keep_text(char **room, const char *text) {
    char *kept = *room;
    *room += text_bytes(text);
    return text ? memcpy(kept, text, text_bytes(text)) : NULL;
}

Outcome *outcome_summary(const Outcome *outcome) {
    size_t count = outcome->finding_count, size = sizeof *outcome + count * sizeof(Finding);
    for (size_t i = 0; i < count; i++)
        size +=
            text_bytes(outcome->findings[i].message) + text_bytes(outcome->findings[i].source_file);
    Outcome *summary = must_have(malloc(size));
    *summary = *outcome;
    summary->result = summary->own_result = NULL;
    summary->own_message = NULL;
    summary->findings = (Finding *)(summary + 1);
    char *room = (char *)(summary->findings + count);
    for (size_t i = 0; i < count; i++) {
        summary->findings[i] = outcome->findings[i];
        summary->findings[i].message = keep_text(&room, outcome->findings[i].message);
        summary->findings[i].source_file = keep_text(&room, outcome->findings[i].source_file);
    }
    return summary;
}
