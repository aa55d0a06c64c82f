// Each kind of stale bookkeeping that --validate-after-all is there to find.
#include "tests/unit/unit.h"

#include "ir/analysis/cfg.h"
#include "ir/core/ir.h"
#include "ir/edit/settle.h"
#include "ir/validate/consistency.h"

static const char shader[] =
    "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main \"main\"\n"
    "OpExecutionMode %main LocalSize 1 1 1\n"
    "%void = OpTypeVoid %action = OpTypeFunction %void\n"
    "%int = OpTypeInt 32 1 %one = OpConstant %int 1\n"
    "%main = OpFunction %void None %action %entry = OpLabel\n"
    "%two = OpIAdd %int %one %one %four = OpIMul %int %two %two OpBranch %last\n"
    "%last = OpLabel OpReturn OpFunctionEnd";

static void remove_what_is_used(Inst *sum) {
    inst_remove(sum);
}

static void change_opcode_in_place(Inst *sum) {
    sum->op = SpvOpLoad;
}

static void claim_a_decoration(Inst *sum) {
    sum->decorated = DECORATED_RELAXED;
}

static void break_the_list(Inst *sum) {
    sum->next->prev = NULL;
}

static void rewire_in_silence(Inst *sum) {
    function_cfg(inst_function(sum));
    inst_rewrite(sum->block->last, SpvOpReturn, NULL, 0);
    inst_function(sum)->cfg_is_current = true;
}

static const struct {
    void (*damage)(Inst *sum);
    const char *message;
} faults[] = {
    {remove_what_is_used, "an operand is removed"}, {change_opcode_in_place, "stale"},
    {claim_a_decoration, "summary of decorations"}, {break_the_list, "a list is broken"},
    {rewire_in_silence, "control flow changed"},
};

TEST_EACH(stale_bookkeeping_is_found, COUNT_OF(faults)) {
    Context context;
    context_init(&context);
    Module *module = module_from_text(&context, shader);
    module_begin_editing(module);
    ck_assert_ptr_null(module_find_inconsistency(module));
    faults[_i].damage(module->first_function->first->first);
    const char *problem = module_find_inconsistency(module);
    ASSERT_CONTAINS(problem, faults[_i].message);
    context_destroy(&context);
}
