// Where few elements of a loaded struct or array are used, loads just those. The new loads stand
// where the old one did, so they see the same memory.

#include "passes/optimize/passes.h"
#include "passes/shared/origins.h"

#define DEFAULT_THRESHOLD 0.9

const char *parse_ratio_argument(FlagText flag, RatioArgument *argument) {
    argument->is_given = parse_float(flag.text, false, &argument->ratio) && argument->ratio >= 0;
    return argument->is_given ? NULL : "it takes a number such as 0.9";
}

// The constant for each element that is used gets a mark, which counts each once.
static bool is_sparsely_used(const Inst *load, double threshold) {
    Module *module = inst_module(load);
    FOR_EACH_USE (use, load)
        if (use->user->op != SpvOpCompositeExtract || use->user->operand_count == 1)
            return false;
    uint32_t mark = module_new_mark(module);
    uint32_t used = 0;
    FOR_EACH_USE (use, load) {
        Inst *index = constant_u32(module, literal(use->user, EXTRACT_FIRST_INDEX));
        used += !inst_is_marked(index, mark);
        inst_mark(index, mark, NULL);
    }
    uint32_t count = type_element_count(load->type);
    return used && (!count || used < threshold * count);
}

bool reduce_load_size(Module *module, const RatioArgument *argument) {
    double threshold = argument->is_given ? argument->ratio : DEFAULT_THRESHOLD;
    bool changed = false;
    FOR_EACH_MODULE_INST (inst, module) {
        if (inst->op == SpvOpLoad && type_is_aggregate(inst->type) && !access_mask(inst) &&
            pointer_pointee(access_pointer(inst)) && !access_is_volatile(inst) &&
            is_sparsely_used(inst, threshold)) {
            load_split_by_extracts(inst);
            changed = true;
        }
    }
    return changed;
}
