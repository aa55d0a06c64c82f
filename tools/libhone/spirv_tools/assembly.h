// SPIRV-Tools' assembler and disassembler. Results are in the context's lasting arena.
#pragma once

#include "ir/binary/writer.h"

// The module gets the environment's version.
Binary assemble(Context *context, const char *environment, const char *text);
// With friendly names.
const char *disassemble(Context *context, Binary binary);
