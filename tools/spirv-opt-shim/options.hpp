// SPIRV-Tools' environments and options, as flags of libhone.
#pragma once

#include <spirv-tools/libspirv.h>
#include <string>
#include <vector>

namespace hone {

// Empty for an environment that this build does not know.
std::string environment_flag(spv_target_env environment);

// Those of the validator are left out if nothing validates, as libhone would warn of them. False if
// the options cannot be read.
bool append_option_flags(const spv_optimizer_options_t *options, bool validates_anyway,
                         std::vector<std::string> &flags);

} // namespace hone
