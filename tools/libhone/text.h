// Modules as files hold them: binary, hexadecimal text or assembly.
#pragma once

#include "tools/libhone/spirv_tools/assembly.h"

// Fails the context if the bytes are none of those. Assembly without a `; Version:` comment takes
// the environment's version. The result is a copy, in the context's lasting arena.
Binary decode_file(Context *context, const char *environment, const void *bytes, size_t size);

static inline const char *skip_byte_order_mark(const char *text) {
    return strncmp(text, "\xEF\xBB\xBF", 3) ? text : text + 3;
}
