#include "ir/eval/lanes.h"

bool eval_lanes(LaneOperation operation, const Numeric *operands, uint32_t count, Numeric *result) {
    if (!operation.function || count != operation.arity)
        return false;
    Lane lane = {.in_width = {32, 32, 32, 32}, .width = result->width};
    for (uint32_t i = 0; i < count; i++)
        lane.in_width[i] = operands[i].width;
    uint64_t mask = width_mask(result->width);
    for (uint32_t at = 0; at < numeric_lane_count(result); at++) {
        lane.undefined = false;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t from = lane_or_scalar(&operands[i], at);
            lane.in[i] = operands[i].lanes[from];
            lane.undefined |= lane_is_undefined(&operands[i], from);
        }
        result->lanes[at] = operation.function(operation.op, &lane) & mask;
        result->undefined |= (uint32_t)lane.undefined << at;
    }
    return true;
}

bool eval_bitcast(const Numeric *source, Numeric *result) {
    uint32_t bits = numeric_lane_count(result) * result->width;
    if (bits != numeric_lane_count(source) * source->width)
        return false;
    uint32_t step = source->width < result->width ? source->width : result->width;
    memset(result->lanes, 0, numeric_lane_count(result) * sizeof(uint64_t));
    for (uint32_t bit = 0; bit < bits; bit += step) {
        uint32_t from = bit / source->width;
        uint32_t to = bit / result->width;
        uint64_t piece = source->lanes[from] >> bit % source->width & width_mask(step);
        result->lanes[to] |= piece << bit % result->width;
        result->undefined |= (uint32_t)lane_is_undefined(source, from) << to;
    }
    return true;
}
