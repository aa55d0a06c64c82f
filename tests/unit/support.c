#include "tests/unit/unit.h"

#include "ir/binary/reader.h"
#include "ir/validate/structure/verifier.h"
#include "tools/libhone/text.h"

#include <stdlib.h>

typedef struct Loading {
    Context *context;
    const char *assembly;
    Binary binary;
    Module *module;
} Loading;

static void decode(void *argument) {
    Loading *loading = argument;
    loading->binary =
        decode_file(loading->context, "spv1.3", loading->assembly, strlen(loading->assembly));
}

static void read_and_verify(void *argument) {
    Loading *loading = argument;
    loading->module =
        read_module(loading->context, loading->binary.words, loading->binary.word_count);
    verify_module(loading->module);
}

static void must_succeed(void (*step)(void *), Loading *loading) {
    if (!context_try(loading->context, step, loading))
        ck_abort_msg("%s", loading->context->last_diagnostic->message);
}

Binary assemble_text(Context *context, const char *assembly) {
    Loading loading = {.context = context, .assembly = assembly};
    must_succeed(decode, &loading);
    return loading.binary;
}

Module *module_from_text(Context *context, const char *assembly) {
    Loading loading = {.context = context, .binary = assemble_text(context, assembly)};
    must_succeed(read_and_verify, &loading);
    return loading.module;
}

hone_optimizer *optimizer_with(const char *flags) {
    hone_optimizer *optimizer = hone_optimizer_create();
    char *copy = strdup(flags), *rest = NULL;
    for (char *flag = strtok_r(copy, " ", &rest); flag; flag = strtok_r(NULL, " ", &rest))
        if (!hone_optimizer_add_flag(optimizer, flag))
            ck_abort_msg("%s", hone_optimizer_error(optimizer));
    free(copy);
    return optimizer;
}

hone_result *run_on_text(const char *flags, const char *text) {
    hone_optimizer *optimizer = optimizer_with(flags);
    hone_result *result = hone_optimizer_run_bytes(optimizer, text, strlen(text));
    hone_optimizer_destroy(optimizer);
    return result;
}

const char *first_message(const hone_result *result, hone_severity severity) {
    for (const hone_diagnostic *diagnostic = hone_result_diagnostics(result); diagnostic;
         diagnostic = hone_diagnostic_next(diagnostic))
        if (hone_diagnostic_severity(diagnostic) == severity)
            return hone_diagnostic_message(diagnostic);
    return NULL;
}
