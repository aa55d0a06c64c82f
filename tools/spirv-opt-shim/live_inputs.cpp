#include "tools/spirv-opt-shim/live_inputs.hpp"

#include <sstream>

namespace hone {

std::string list_of(LiveInputs inputs) {
    std::string list;
    for (uint32_t location : *inputs.locations)
        list += "," + std::to_string(location);
    for (uint32_t built_in : *inputs.built_ins)
        list += ",b" + std::to_string(built_in);
    return list.empty() ? "none" : list.substr(1);
}

bool read_live_inputs(const std::string &message, LiveInputs inputs) {
    const std::string head = "live inputs: ";
    if (message.compare(0, head.size(), head) != 0)
        return false;
    inputs.locations->clear();
    inputs.built_ins->clear();
    std::istringstream list(message.substr(head.size()));
    for (std::string item; std::getline(list, item, ',') && item != "none";) {
        bool is_built_in = item[0] == 'b';
        (is_built_in ? inputs.built_ins : inputs.locations)
            ->insert(static_cast<uint32_t>(std::stoul(item.substr(is_built_in))));
    }
    return true;
}

} // namespace hone
