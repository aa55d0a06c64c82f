// SPIRV-Tools' C interface. Include it through this header.
#pragma once

#include "ir/base/platform.h"

// Old versions say `const uint32_t kDefaultMaxIdBound = ...`, which in C is an external definition
// and clashes between files. This makes it a common symbol, followed by a static constant.
#define kDefaultMaxIdBound                                                                         \
    hone_spirv_tools_unused MERGED_DEFINITION;                                                     \
    static const uint32_t spirv_tools_max_id_bound MAYBE_UNUSED
#include <spirv-tools/libspirv.h>
#undef kDefaultMaxIdBound
