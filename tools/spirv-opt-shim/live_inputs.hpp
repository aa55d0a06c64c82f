// The sets of live inputs, to and from the list that libhone prints and takes, such as 0,2,b3.
#pragma once

#include "tools/spirv-opt-shim/pass_token.hpp"

namespace hone {

std::string list_of(LiveInputs inputs);

// False, with the sets as they were, unless the message is that of --list-live-inputs.
bool read_live_inputs(const std::string &message, LiveInputs inputs);

} // namespace hone
