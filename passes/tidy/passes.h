// Ids, names, debug information, hints and declarations.
#pragma once

#include "passes/shared/pass.h"

bool canonicalize_ids(Module *module);
bool drop_hints(Module *module);
bool drop_unsafe_hints(Module *module);
bool number_overloads(Module *module);
bool flatten_decorations(Module *module, const PassOptions *options);
bool remove_duplicates(Module *module);
bool strip_debug(Module *module);
bool strip_debug_printf(Module *module);
bool strip_lines(Module *module);
bool strip_nonsemantic(Module *module);
bool strip_unused_layouts(Module *module);
bool trim_capabilities(Module *module);
