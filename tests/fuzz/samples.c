#include "tests/fuzz/samples.h"

#include "tools/common/files.h"
#include "tools/libhone/text.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Loading {
    Context *context;
    Bytes file;
    BinaryVector samples;
} Loading;

static void load(void *argument) {
    Loading *loading = argument;
    Context *context = loading->context;
    PUSH(&context->arena, &loading->samples,
         decode_file(context, "spv1.3", loading->file.data, loading->file.size));
}

BinaryVector load_samples(Context *context, char **paths, int count) {
    Loading loading = {.context = context};
    // A case that needs a newer assembler than this build's is passed over.
    for (int i = 0; i < count; i++) {
        if (read_file(paths[i], &loading.file) == 0) {
            context_try(context, load, &loading);
            free(loading.file.data);
        }
    }
    if (!loading.samples.count) {
        (void)fputs("no sample could be loaded\n", stderr);
        exit(EXIT_FAILURE);
    }
    return loading.samples;
}
