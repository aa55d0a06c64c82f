#include "passes/target/obstacles.h"

#include "passes/target/target_options.h"

void add_obstacle(Obstacles *obstacles, const Inst *where, const char *help, const char *format,
                  ...) {
    Arena *scratch = obstacles->module->scratch;
    va_list arguments;
    va_start(arguments, format);
    Obstacle obstacle = {arena_format_list(scratch, format, arguments), help, where, 1};
    va_end(arguments);

    if (where && where->op == SpvOpVariable && inst_is_global(where)) {
        for (uint32_t at = obstacles->of_variables.count;
             at-- > 0 && obstacles->of_variables.items[at].where == where;)
            if (!strcmp(obstacles->of_variables.items[at].feature, obstacle.feature))
                return;
        PUSH(scratch, &obstacles->of_variables, obstacle);
        return;
    }
    for (uint32_t at = 0; at < obstacles->others.count; at++) {
        if (!strcmp(obstacles->others.items[at].feature, obstacle.feature)) {
            obstacles->others.items[at].count++;
            return;
        }
    }
    PUSH(scratch, &obstacles->others, obstacle);
}

void require_feature(Obstacles *obstacles, const Inst *where, uint32_t feature, const char *what) {
    obstacles->features_used |= feature;
    if (obstacles->features & feature)
        return;
    const char *name = FEATURE_NAMES;
    for (; feature > 1; feature >>= 1)
        name += strcspn(name, " ") + 1;
    const char *help = arena_format(obstacles->module->scratch, "--webgpu-features=%.*s",
                                    (int)strcspn(name, ","), name);
    add_obstacle(obstacles, where, help, "%s", what);
}

const char *obstacle_place(Module *module, const Obstacle *obstacle) {
    Arena *scratch = module->scratch;
    const Inst *where = obstacle->where;
    const char *place = "";
    if (where && inst_is_global(where))
        place = arena_format(scratch, ", in %s", inst_describe(module, where));
    else if (where)
        place = arena_format(scratch, ", in function %s",
                             inst_describe(module, inst_function(where)->def));
    if (where && obstacle->count > 1)
        place = arena_format(scratch, "%s and %u more %s", place, obstacle->count - 1,
                             obstacle->count == 2 ? "place" : "places");
    return place;
}

bool list_holds(const uint32_t *list, size_t count, uint32_t value) {
    for (size_t at = 0; at < count; at++)
        if (list[at] == value)
            return true;
    return false;
}
