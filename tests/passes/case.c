#include "tests/passes/case.h"

#include "tests/passes/names.h"
#include "tools/libhone/result.h"
#include "tools/libhone/spirv_tools/api.h"
#include "tools/libhone/text.h"
#include "tools/libhone/words.h"

#include <hone.h>

static const char expected_mark[] = "; expected:\n";
static const char *const severities[] = {"note: ", "warning: ", "error: "};

typedef struct Case {
    Context *context;
    Arena *arena;
    uint32_t version;
    bool has_numeric_ids;
    Names names;
} Case;

static const char *next_line(const char *text) {
    text += strcspn(text, "\n");
    return text + (*text != 0);
}

static const char *find_line(const char *text, const char *start) {
    for (; *text; text = next_line(text))
        if (!strncmp(text, start, strlen(start)))
            return text;
    return NULL;
}

static const char *rest_of_line(Arena *arena, const char *text) {
    return arena_format(arena, "%.*s", (int)strcspn(text, "\n"), text);
}

static const char *setting(Arena *arena, const char *text, const char *label) {
    const char *line = find_line(text, label);
    return line ? rest_of_line(arena, line + strlen(label)) : NULL;
}

// Takes `dropped` bytes from the start of each line, and puts `added` there.
static const char *remark_lines(Arena *arena, const char *text, size_t dropped, const char *added) {
    char *result = arena_alloc(arena, (strlen(text) + 1) * (strlen(added) + 1)), *end = result;
    for (; *text; text = next_line(text)) {
        const char *line = rest_of_line(arena, text);
        end = stpcpy(stpcpy(stpcpy(end, added), line + strnlen(line, dropped)), "\n");
    }
    return result;
}

static Binary assemble_named(Case *self, const char *assembly, Names *names) {
    const char *text = number_names(self->arena, assembly, self->has_numeric_ids, names);
    Binary binary = decode_file(self->context, "spv1.6", text, strlen(text));
    binary.words[HEADER_VERSION] = self->version;
    return binary;
}

static const char *plain_listing(Case *self, const uint32_t *words, size_t word_count) {
    spv_context tools = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_text text = NULL;
    spvBinaryToText(tools, words, word_count, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER, &text, NULL);
    const char *copy = arena_format(self->arena, "%s", text ? text->str : "unreadable\n");
    spvTextDestroy(text);
    spvContextDestroy(tools);
    return copy;
}

static hone_result *optimize(Case *self, const char *flags, Binary input) {
    VECTOR(const char *) words = {0};
    PUSH(self->arena, &words, "--validate-after-all");
    char *word = arena_alloc(self->arena, strlen(flags) + 1);
    for (flags += strspn(flags, " "); *flags; flags += strspn(flags, " "), word++) {
        PUSH(self->arena, &words, word);
        for (bool quoted = false; *flags && (quoted || *flags != ' '); flags++) {
            if (*flags == '"')
                quoted = !quoted;
            else
                *word++ = *flags;
        }
    }
    hone_optimizer *optimizer = hone_optimizer_create();
    for (size_t i = 0, used = 0; i < words.count; i += used) {
        used = hone_optimizer_add_arguments(optimizer, words.items + i, words.count - i);
        if (!used)
            context_fail(self->context, "%s", hone_optimizer_error(optimizer));
    }
    hone_result *result = hone_optimizer_run(optimizer, input.words, input.word_count);
    hone_optimizer_destroy(optimizer);
    return result;
}

static const char *describe(Case *self, const hone_result *result, Binary input) {
    const char *text = "";
    for (const hone_diagnostic *diagnostic = hone_result_diagnostics(result); diagnostic;
         diagnostic = hone_diagnostic_next(diagnostic)) {
        const char *message = hone_diagnostic_message(diagnostic);
        const char *file = hone_diagnostic_file(diagnostic);
        if (strstr(message, "a fault in spirv-hone"))
            context_fail(self->context, "%s", message);
        const char *place =
            file ? arena_format(self->arena, "%s:%u: ", file, hone_diagnostic_line(diagnostic))
                 : "";
        text = arena_format(self->arena, "%s%s%s%s\n", text,
                            severities[hone_diagnostic_severity(diagnostic)], place,
                            rest_of_line(self->arena, message));
    }
    size_t count = 0;
    const uint32_t *words = hone_result_words(result, &count);
    if (!words)
        return text;
    if (count == input.word_count && !memcmp(words, input.words, count * sizeof *words))
        return arena_format(self->arena, "%sunchanged\n", text);
    const char *listing = plain_listing(self, words, count);
    if (!self->has_numeric_ids)
        listing = restore_names(self->arena, listing, &self->names);
    return arena_format(self->arena, "%s%s", text, listing);
}

static size_t severity_length(const char *line) {
    for (size_t i = 0; i < COUNT_OF(severities); i++)
        if (!strncmp(line, severities[i], strlen(severities[i])))
            return strlen(severities[i]);
    return 0;
}

typedef struct Respelling {
    Case *self;
    const char *expected, *actual;
    bool same;
} Respelling;

// Versions of SPIRV-Tools spell some words differently, such as an enumerant that lost its suffix.
static void compare_as_words(void *argument) {
    Respelling *texts = argument;
    Names expected_names = {0}, actual_names = {0};
    Binary expected = assemble_named(texts->self, texts->expected, &expected_names);
    Binary actual = assemble_named(texts->self, texts->actual, &actual_names);
    texts->same = expected.word_count == actual.word_count &&
                  !memcmp(expected.words, actual.words, actual.word_count * sizeof(uint32_t));
}

static bool matches(Case *self, const char *expected, const char *actual) {
    for (size_t length; (length = severity_length(actual)) != 0;) {
        if (strncmp(expected, actual, length) != 0 ||
            !strstr(rest_of_line(self->arena, actual),
                    rest_of_line(self->arena, expected + length)))
            return false;
        expected = next_line(expected);
        actual = next_line(actual);
    }
    Respelling texts = {self, expected, actual, !strcmp(expected, actual)};
    if (!texts.same)
        context_try(self->context, compare_as_words, &texts);
    return texts.same;
}

// Runs the module before and after the passes that keep behaviour. The expected text could be
// wrong.
static void execute(Case *self, const char *flags, Binary input) {
    hone_result *result = optimize(self, arena_format(self->arena, "--verify %s", flags), input);
    const char *problem = NULL;
    for (const hone_diagnostic *diagnostic = hone_result_diagnostics(result); diagnostic;
         diagnostic = hone_diagnostic_next(diagnostic)) {
        const char *message = hone_diagnostic_message(diagnostic);
        if (hone_diagnostic_severity(diagnostic) == HONE_SEVERITY_ERROR ||
            strstr(message, "inconclusive"))
            problem = arena_format(self->arena, "%s", message);
    }
    hone_result_destroy(result);
    if (problem)
        context_fail(self->context, "%s", problem);
}

CaseOutcome run_case(Context *context, const char *text) {
    Arena *arena = &context->arena;
    const char *mark = find_line(text, expected_mark);
    CaseOutcome outcome = {
        .input = mark ? arena_format(arena, "%.*s", (int)(mark - text), text) : text,
        .expected = mark ? remark_lines(arena, next_line(mark), 2, "") : "",
    };
    const char *flags = setting(arena, outcome.input, "; flags:");
    if (!flags)
        context_fail(context, "it has no '; flags:' line");
    const char *version = setting(arena, outcome.input, "; Version: 1.");
    Case self = {context,
                 arena,
                 SPIRV_VERSION(1, version ? *version - '0' : 3),
                 find_line(outcome.input, "; ids: numeric") != NULL,
                 {0}};

    Binary input = assemble_named(&self, outcome.input, &self.names);
    hone_result *result = optimize(&self, flags, input);
    outcome.actual = describe(&self, result, input);
    outcome.effort = result->context.effort;
    bool has_output = result->output.words != NULL;
    hone_result_destroy(result);
    if (has_output && strcmp(outcome.actual, "unchanged\n") != 0 &&
        !find_line(outcome.input, "; not executed:"))
        execute(&self, flags, input);
    outcome.passed = matches(&self, outcome.expected, outcome.actual);
    return outcome;
}

const char *case_updated(Context *context, const CaseOutcome *outcome) {
    size_t length = strlen(outcome->input);
    while (length && outcome->input[length - 1] == '\n')
        length--;
    return arena_format(&context->arena, "%.*s\n\n%s%s", (int)length, outcome->input, expected_mark,
                        remark_lines(&context->arena, outcome->actual, 0, "; "));
}
