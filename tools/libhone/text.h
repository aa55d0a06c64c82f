// Modules as files hold them: binary, hexadecimal text or assembly.
#pragma once

#include "ir/binary/writer.h"

#include "tools/libhone/spirv_tools.h"

// Fails the context if the bytes are none of those. Assembly without a `; Version:` comment takes
// the environment's version. The result is a copy, in the context's lasting arena.
Binary decode_file(Context *context, spv_target_env environment, const void *bytes, size_t size);

// In the context's lasting arena, with friendly names.
const char *disassemble(Context *context, Binary binary);

static inline const char *skip_byte_order_mark(const char *text) {
    return strncmp(text, "\xEF\xBB\xBF", 3) ? text : text + 3;
}
