// What is known of the build's SPIRV-Tools without loading it.
#pragma once

#include "ir/validate/rules.h"

#define TOOLS_LEFT_OUT "this build of spirv-hone leaves out (SPIRV_TOOLS=no)"

// False under SPIRV_TOOLS=no.
bool build_has_tools(void);

// It may be too old for these. A build without it lacks nothing.
bool tools_know_environment(Environment environment);
uint32_t tools_known_relaxations(void);

// Whether it may know rules that came after our own validator was held against it.
bool tools_are_newer_than_tested(void);
// Takes versions such as "2026.4" and "v2026.4-dev".
bool is_later_release(const char *version, const char *other);
