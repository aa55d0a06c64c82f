/* libhone, a SPIR-V optimizer.
 *
 *     hone_optimizer *optimizer = hone_optimizer_create();
 *     hone_optimizer_add_flag(optimizer, "-O");
 *     hone_result *result = hone_optimizer_run(optimizer, words, word_count);
 *     const uint32_t *optimized = hone_result_words(result, &word_count);
 *     ...
 *     hone_result_destroy(result);
 *     hone_optimizer_destroy(optimizer);
 *
 * The library never prints or exits. Its only global state is SPIRV-Tools, which it loads when a
 * run first needs it. Once its flags are added, one optimizer serves any number of runs, from any
 * number of threads at once.
 *
 * Functions that return an optimizer, a module or a result return NULL when out of memory. Every
 * function takes that NULL, and treats it as an object that has failed. */
#ifndef HONE_H
#define HONE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(HONE_BUILDING_DLL)
#define HONE_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define HONE_API __attribute__((visibility("default")))
#else
#define HONE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hone_optimizer hone_optimizer;
typedef struct hone_module hone_module;
typedef struct hone_result hone_result;
typedef struct hone_diagnostic hone_diagnostic;

/* The library's version, such as "1.2.3". */
HONE_API const char *hone_version(void);
/* That of its SPIRV-Tools, such as "2026.4", or "none" if it was built without. */
HONE_API const char *hone_validator_version(void);
/* The SPIR-V that it can read, such as "SPIR-V 1.6 revision 4 (SPIRV-Headers 1.4.350.0)". */
HONE_API const char *hone_headers_version(void);

/* Setting up */

/* An optimizer with no passes, which validates its input and its output. */
HONE_API hone_optimizer *hone_optimizer_create(void);
/* Results outlive the optimizer that made them. */
HONE_API void hone_optimizer_destroy(hone_optimizer *optimizer);

/* Takes any pass or option as the command line spells it: "-O", "--target-env=vulkan1.2". Passes
 * run in the order added. On failure the optimizer stays as it was. */
HONE_API bool hone_optimizer_add_flag(hone_optimizer *optimizer, const char *flag);
/* The same for the first of `count` words of a command line, whose argument may be the next word.
 * Returns how many words it used, or 0 on failure. */
HONE_API size_t hone_optimizer_add_arguments(hone_optimizer *optimizer, const char *const *words,
                                             size_t count);
/* Why the latest flag was refused, or NULL if it was not. */
HONE_API const char *hone_optimizer_error(const hone_optimizer *optimizer);

/* Running. The input is not changed, and is not needed once the call has returned. */

/* Takes a module in either byte order. */
HONE_API hone_result *hone_optimizer_run(const hone_optimizer *optimizer, const uint32_t *words,
                                         size_t word_count);
/* Takes the contents of a file: a binary module, its words as hexadecimal text, or assembly. */
HONE_API hone_result *hone_optimizer_run_bytes(const hone_optimizer *optimizer, const void *bytes,
                                               size_t size);

/* The contents of a file, as for hone_optimizer_run_bytes. An array of words will do too. */
typedef struct hone_input {
    const void *bytes;
    size_t size;
} hone_input;

/* Takes the modules of one graphics pipeline, in any order. It checks that the stages fit together,
 * and -O, -Os, --target and --verify work across them. The result has the status of the whole and,
 * under --reflect, its layout. The words, the diagnostics and the other texts are in the result of
 * each module. If one fails, they all do, and the whole repeats the first error. */
HONE_API hone_result *hone_optimizer_run_pipeline(const hone_optimizer *optimizer,
                                                  const hone_input *inputs, size_t count);

/* Runs two modules on the same seeded inputs. The result has a status and one diagnostic, but no
 * words. Of the optimizer's flags only --fast-math and those that start with --verify- count: the
 * modules are neither optimized nor validated. */
HONE_API hone_result *hone_optimizer_compare(const hone_optimizer *optimizer,
                                             const uint32_t *original, size_t original_count,
                                             const uint32_t *changed, size_t changed_count);

/* Specializing. The two structs have the layout of VkSpecializationMapEntry and
 * VkSpecializationInfo, so a pointer to Vulkan's may be cast. Vulkan's rules hold: an entry lies
 * within the data and has the size of its constant, which is 4 for a boolean; no id comes twice;
 * and an id that the module lacks is ignored. Constants without an entry stay open, with their
 * defaults, unless the optimizer has --freeze-spec-const. NULL stands for no entries. */

typedef struct hone_specialization_entry {
    uint32_t constant_id;
    uint32_t offset;
    size_t size;
} hone_specialization_entry;

typedef struct hone_specialization {
    uint32_t entry_count;
    const hone_specialization_entry *entries;
    size_t data_size;
    const void *data;
} hone_specialization;

/* Like hone_optimizer_run, but fixes the constants before the first pass. */
HONE_API hone_result *hone_optimizer_specialize(const hone_optimizer *optimizer,
                                                const uint32_t *words, size_t word_count,
                                                const hone_specialization *values);

/* Does once what all specializations of a module share: checks it and, if the passes start with -O
 * or -Os, optimizes it with its constants open. The module keeps the flags that the optimizer has
 * now, and must be destroyed before the optimizer is. */
HONE_API hone_module *hone_optimizer_load(const hone_optimizer *optimizer, const uint32_t *words,
                                          size_t word_count);
/* How loading went. Its words are those that each specialization starts from. The module owns it.
 */
HONE_API const hone_result *hone_module_result(const hone_module *module);
/* Fixes the constants and runs the passes. Any number of threads may call it on one module at once.
 * If loading has failed, so does this, with the same diagnostics. */
HONE_API hone_result *hone_module_specialize(const hone_module *module,
                                             const hone_specialization *values);
/* Results outlive the module that made them. */
HONE_API void hone_module_destroy(hone_module *module);

/* Results. Whatever these return lasts until the result is destroyed. */

typedef enum hone_status {
    HONE_STATUS_OK = 0,
    HONE_STATUS_FAILED = 1,
    HONE_STATUS_DIFFERENT = 2,    /* a comparison, or --verify, found a difference */
    HONE_STATUS_INCONCLUSIVE = 3, /* a comparison could not tell */
    HONE_STATUS_UNDECIDED = 4     /* only with both --check and --validator=native */
} hone_status;

typedef enum hone_text {
    HONE_TEXT_LOG = 0,       /* what --stats, --time-report and the --print flags ask for */
    HONE_TEXT_ASSEMBLY = 1,  /* the module, under -S */
    HONE_TEXT_REFLECTION = 2 /* JSON that describes the module, under --reflect with no argument */
} hone_text;

HONE_API hone_status hone_result_status(const hone_result *result);
/* The module, in the host's byte order. NULL, with a count of 0, unless the status is OK. */
HONE_API const uint32_t *hone_result_words(const hone_result *result, size_t *word_count);
/* NULL if the run made no such text. */
HONE_API const char *hone_result_text(const hone_result *result, hone_text kind);
/* The result for one input of a pipeline, which is destroyed with it. NULL past the last. */
HONE_API const hone_result *hone_result_module(const hone_result *result, size_t index);
HONE_API void hone_result_destroy(hone_result *result);

/* Diagnostics. A run that failed has at least one error, and one that succeeded has none. One that
 * is undecided has a warning that says why. */

typedef enum hone_severity {
    HONE_SEVERITY_NOTE = 0,
    HONE_SEVERITY_WARNING = 1,
    HONE_SEVERITY_ERROR = 2
} hone_severity;

/* The first and the next; NULL when there are no more. */
HONE_API const hone_diagnostic *hone_result_diagnostics(const hone_result *result);
HONE_API const hone_diagnostic *hone_diagnostic_next(const hone_diagnostic *diagnostic);
HONE_API hone_severity hone_diagnostic_severity(const hone_diagnostic *diagnostic);
/* It may span lines, and may quote names from the module, which need not be valid UTF-8. */
HONE_API const char *hone_diagnostic_message(const hone_diagnostic *diagnostic);
/* The place in the shader's source. NULL and 0 where the module has no line information. */
HONE_API const char *hone_diagnostic_file(const hone_diagnostic *diagnostic);
HONE_API uint32_t hone_diagnostic_line(const hone_diagnostic *diagnostic);

/* The flags that hone_optimizer_add_flag takes, for help screens. Those of a group are adjacent.
 * Each string is static, and is NULL for an index past the last flag. */

HONE_API const char *hone_flag_name(size_t index);
HONE_API const char *hone_flag_group(size_t index);
HONE_API const char *hone_flag_help(size_t index);
/* What stands for the argument, such as "ENV"; NULL for a flag that takes none. */
HONE_API const char *hone_flag_argument(size_t index);
HONE_API bool hone_flag_needs_argument(size_t index);

#ifdef __cplusplus
}
#endif

#endif
