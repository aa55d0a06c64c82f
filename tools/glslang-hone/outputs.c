#include "tools/glslang-hone/outputs.h"

#include "tools/common/files.h"

#include <glslang/build_info.h>

void print_for_make(FILE *stream, const char *path) {
    for (; *path; path++) {
        if (strchr(" \t#:$", *path))
            fputc(*path == '$' ? '$' : '\\', stream);
        fputc(*path, stream);
    }
}

bool overwrites(const char *output, const char *const *inputs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (is_same_place(output, inputs[i])) {
            print_error(NULL, "writing %s would overwrite %s", output, inputs[i]);
            return true;
        }
    }
    return false;
}

void print_version(const char *program) {
    printf("%s %s, with glslang %d.%d.%d\n", program, hone_version(), GLSLANG_VERSION_MAJOR,
           GLSLANG_VERSION_MINOR, GLSLANG_VERSION_PATCH);
    print_build();
}
