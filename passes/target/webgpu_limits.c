#include "passes/target/webgpu_limits.h"

#include "ir/base/parse.h"

const WebgpuLimitRow webgpu_limits[] = {
#define LIMIT(id, ...) {__VA_ARGS__},
#include "passes/target/webgpu_limits.def"
#undef LIMIT
};

static const char *parse_limit(const char *text, WebgpuLimits *limits) {
    for (WebgpuLimit limit = 0; limit < WEBGPU_LIMIT_COUNT; limit++) {
        const char *value = parse_word(parse_word(text, webgpu_limits[limit].name), ":");
        if (value)
            return parse_u64(value, &limits->values[limit]);
    }
    return NULL;
}

bool parse_webgpu_limits(const char *text, WebgpuLimits *limits) {
    do
        text = parse_limit(text, limits);
    while (parse_word(text, ",") && text++);
    return is_end(text);
}
