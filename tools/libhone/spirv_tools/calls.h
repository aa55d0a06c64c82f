// Calls to SPIRV-Tools on behalf of a context.
#pragma once

#include "tools/libhone/spirv_tools/plugin.h"

// Fails the context, with a message that `user` needs SPIRV-Tools, if that is not to be had.
const Tools *need_tools(Context *context, const char *user);

// Copies an answer to the context's lasting arena, and releases it even if that fails.
ToolsAnswer keep_answer(Context *context, const Tools *tools, ToolsAnswer answer);
