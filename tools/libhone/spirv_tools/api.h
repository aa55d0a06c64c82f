// SPIRV-Tools' C interface. Include it through this header.
#pragma once

// Old versions say `const uint32_t kDefaultMaxIdBound = ...`, which in C is an external definition
// and clashes between files. This makes it a common symbol, followed by a static constant.
#define kDefaultMaxIdBound                                                                         \
    hone_spirv_tools_unused __attribute__((common, unused));                                       \
    static const uint32_t spirv_tools_max_id_bound __attribute__((unused))
#include <spirv-tools/libspirv.h>
#undef kDefaultMaxIdBound
