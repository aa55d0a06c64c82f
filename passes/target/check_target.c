// Reports, all at once, what a target cannot express. It changes nothing.

#include "passes/target/cross_languages.h"
#include "passes/target/obstacles.h"
#include "passes/target/passes.h"

// WebGPU

static void check_declarations(Obstacles *obstacles) {
    Module *module = obstacles->module;
    if (module->version > SPIRV_VERSION(1, 3))
        add_obstacle(obstacles, NULL, NULL, "SPIR-V above 1.3");
    if (has_obstacles(obstacles))
        return;
    FOR_EACH_INST (declared, &module->sections[SECTION_CAPABILITIES])
        if (!webgpu_has_capability(literal(declared, 0)))
            add_obstacle(obstacles, NULL, "--trim-to-webgpu", "the capability %s",
                         enumerant_name(OPERAND_KIND_CAPABILITY, literal(declared, 0)));
    FOR_EACH_INST (extension, &module->sections[SECTION_EXTENSIONS])
        if (!webgpu_has_extension(extension))
            add_obstacle(obstacles, NULL, "--trim-to-webgpu", "the extension %s",
                         inst_string(module->scratch, extension, 0, NULL));
}

// The report

static void report(Module *module, Target target, const Obstacle *obstacle) {
    Arena *scratch = module->scratch;
    const char *help =
        obstacle->help ? arena_format(scratch, "; %s would help", obstacle->help) : "";
    module_error(module, obstacle->where, "%s cannot express %s%s%s", target_language(target),
                 obstacle->feature, obstacle_place(module, obstacle), help);
}

const char *parse_target_argument(FlagText flag, TargetArgument *argument) {
    uint32_t bit = strchr(flag.text, ',') ? 0 : names_to_bits(TARGET_NAMES, flag.text);
    argument->target = bit ? (Target)lowest_set_bit(bit) : TARGET_WEBGPU;
    return bit ? NULL : "the targets are " TARGET_NAMES;
}

bool check_target(Module *module, const PassOptions *options, const TargetArgument *argument) {
    Target target = argument->target;
    Obstacles obstacles = {.module = module, .features = options->features};
    if (target == TARGET_WEBGPU) {
        find_webgpu_obstacles(&obstacles);
        if (!has_obstacles(&obstacles))
            check_declarations(&obstacles);
        if (!has_obstacles(&obstacles)) {
            warn_of_webgpu_gaps(module, options->reader);
            module_host_changes(module)->is_for_webgpu = true;
        }
    } else {
        find_cross_obstacles(&obstacles, target);
        if (options->features)
            module_warn(module, NULL, "--webgpu-features has no effect on %s",
                        target_language(target));
    }
    for (uint32_t at = 0; at < obstacles.of_variables.count; at++)
        report(module, target, &obstacles.of_variables.items[at]);
    for (uint32_t at = 0; at < obstacles.others.count; at++)
        report(module, target, &obstacles.others.items[at]);
    return false;
}
