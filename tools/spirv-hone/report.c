#include "tools/spirv-hone/report.h"

#include "tools/common/escape.h"

// Text

static void print_escaped(FILE *stream, const char *text, Escape escape) {
    for (char spelled[ESCAPED_CHARACTER_BYTES]; *text; fputs(spelled, stream))
        text = escape_character(text, escape, spelled);
}

static void text_entry(FILE *stream, const Outcome *outcome, bool is_first) {
    (void)is_first;
    for (size_t i = 0; i < outcome->finding_count; i++)
        print_finding(stream, outcome->name, outcome->findings[i]);
}

static void text_tail(FILE *stream, const Totals *totals) {
    fprintf(stream, "%zu file%s, %zu failed, ", totals->files, totals->files == 1 ? "" : "s",
            totals->failed);
    if (totals->undecided)
        fprintf(stream, "%zu undecided, ", totals->undecided);
    fprintf(stream, "%zu -> %zu bytes, %.2f s\n", totals->input_bytes, totals->output_bytes,
            totals->seconds);
}

// JSON

static void json_member(FILE *stream, const char *name, const char *text) {
    fprintf(stream, "\"%s\": \"", name);
    print_escaped(stream, text, ESCAPE_JSON);
    fputc('"', stream);
}

static void json_head(FILE *stream, const Totals *totals) {
    fprintf(stream,
            "{\n  \"checked\": %zu,\n  \"failed\": %zu,\n  \"undecided\": %zu,\n  \"files\": [",
            totals->files, totals->failed, totals->undecided);
}

static void json_finding(FILE *stream, Finding finding) {
    fprintf(stream, "{\"severity\": \"%s\", ", severity_name(finding.severity));
    json_member(stream, "message", finding.message);
    if (finding.source_file) {
        fputs(", ", stream);
        json_member(stream, "source_file", finding.source_file);
        fprintf(stream, ", \"source_line\": %u", finding.source_line);
    }
    fputc('}', stream);
}

static void json_entry(FILE *stream, const Outcome *outcome, bool is_first) {
    fputs(is_first ? "\n    {" : ",\n    {", stream);
    json_member(stream, "path", outcome->name);
    fprintf(stream, ", \"passed\": %s, \"input_bytes\": %zu",
            outcome_passed(outcome) ? "true" : "false", outcome->input_bytes);
    if (outcome->is_undecided)
        fputs(", \"undecided\": true", stream);
    if (outcome_passed(outcome))
        fprintf(stream, ", \"output_bytes\": %zu", outcome->output_bytes);
    fputs(", \"findings\": [", stream);
    for (size_t i = 0; i < outcome->finding_count; i++) {
        fputs(i ? ", " : "", stream);
        json_finding(stream, outcome->findings[i]);
    }
    fputs("]}", stream);
}

static void json_tail(FILE *stream, const Totals *totals) {
    (void)totals;
    fputs("\n  ]\n}\n", stream);
}

// JUnit

static void junit_head(FILE *stream, const Totals *totals) {
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"spirv-hone\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" "
            "skipped=\"%zu\" time=\"%.3f\">\n",
            totals->files, totals->failed, totals->undecided, totals->seconds);
}

static void junit_findings(FILE *stream, const Outcome *outcome) {
    for (size_t i = 0; i < outcome->finding_count; i++) {
        Finding finding = outcome->findings[i];
        if (finding.source_file) {
            print_escaped(stream, finding.source_file, ESCAPE_XML);
            fprintf(stream, ":%u: ", finding.source_line);
        }
        fprintf(stream, "%s: ", severity_name(finding.severity));
        print_escaped(stream, finding.message, ESCAPE_XML);
        fputc('\n', stream);
    }
}

static const char *first_error(const Outcome *outcome) {
    for (size_t i = 0; i < outcome->finding_count; i++)
        if (outcome->findings[i].severity == HONE_SEVERITY_ERROR)
            return outcome->findings[i].message;
    return "";
}

static void junit_entry(FILE *stream, const Outcome *outcome, bool is_first) {
    (void)is_first;
    fputs("    <testcase classname=\"spirv-hone\" name=\"", stream);
    print_escaped(stream, outcome->name, ESCAPE_XML);
    fputs("\">", stream);
    if (outcome->failed) {
        fputs("<failure message=\"", stream);
        print_escaped(stream, first_error(outcome), ESCAPE_XML);
        fputs("\">", stream);
        junit_findings(stream, outcome);
        fputs("</failure>", stream);
    } else if (outcome->is_undecided) {
        fputs("<skipped message=\"undecided\">", stream);
        junit_findings(stream, outcome);
        fputs("</skipped>", stream);
    } else if (outcome->finding_count) {
        fputs("<system-out>", stream);
        junit_findings(stream, outcome);
        fputs("</system-out>", stream);
    }
    fputs("</testcase>\n", stream);
}

static void junit_tail(FILE *stream, const Totals *totals) {
    (void)totals;
    fputs("  </testsuite>\n</testsuites>\n", stream);
}

// GitHub's workflow commands

static void github_entry(FILE *stream, const Outcome *outcome, bool is_first) {
    (void)is_first;
    for (size_t i = 0; i < outcome->finding_count; i++) {
        Finding finding = outcome->findings[i];
        bool is_note = finding.severity == HONE_SEVERITY_NOTE;
        fprintf(stream, "::%s file=", is_note ? "notice" : severity_name(finding.severity));
        print_escaped(stream, finding.source_file ? finding.source_file : outcome->name,
                      ESCAPE_GITHUB_PROPERTY);
        if (finding.source_file)
            fprintf(stream, ",line=%u", finding.source_line);
        fputs(",title=", stream);
        print_escaped(stream, outcome->name, ESCAPE_GITHUB_PROPERTY);
        fputs("::", stream);
        print_escaped(stream, finding.message, ESCAPE_GITHUB_MESSAGE);
        fputc('\n', stream);
    }
}

const Format *format_named(const char *name) {
    static const Format formats[] = {
        {"text", NULL, text_entry, text_tail},
        {"json", json_head, json_entry, json_tail},
        {"junit", junit_head, junit_entry, junit_tail},
        {"github", NULL, github_entry, text_tail},
    };
    for (size_t i = 0; i < sizeof formats / sizeof formats[0]; i++)
        if (!strcmp(formats[i].name, name))
            return &formats[i];
    return NULL;
}
