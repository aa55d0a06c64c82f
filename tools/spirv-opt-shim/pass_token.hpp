// What a PassToken stands for here: a flag of libhone.
#pragma once

#include <spirv-tools/optimizer.hpp>

namespace hone {

// The locations and built-ins that a stage reads. The sets are the caller's, and count only when
// the optimizer runs.
struct LiveInputs {
    std::unordered_set<uint32_t> *locations = nullptr, *built_ins = nullptr;
};

struct Pass {
    std::vector<std::string> flags;
    std::string refusal; // why every run fails, if we lack the pass
    bool preserves_interface = false;
    LiveInputs finds, keeps; // the latter are the argument of the last flag
};

} // namespace hone

struct spvtools::Optimizer::PassToken::Impl {
    hone::Pass pass;
};
