// Replaces calls with their callees' bodies.
//
// A function with one call is moved into its caller from the top down, so a chain of any depth is
// handled once. Any other is finished first, its own calls inlined and its body simplified, and is
// then copied to all its calls or to none, as the budget allows.

#include "ir/edit/qualifiers.h"
#include "ir/edit/repair.h"
#include "ir/edit/single_exit.h"
#include "ir/edit/splice.h"
#include "passes/optimize/bodies.h"

// Copies may add this many instructions: a fixed part, and a multiple of the input's. Copies of
// copies are what grows exponentially, so they count twice.
enum { BASE_BUDGET = 8192, BUDGET_FACTOR = 8, BUDGET_FACTOR_FOR_ALL = 256 };
// Far below SPIR-V's limit of 1,023, where validators take minutes.
enum { MAX_INLINED_DEPTH = 200 };

typedef enum State { WAITING_FOR_CALLER, IN_PROGRESS, TO_COPY, TO_KEEP } State;

typedef struct Callee {
    State state;
    uint32_t depth;
    bool holds_copies;
    bool can_abort; // has a block that neither branches nor returns
} Callee;

typedef struct Site {
    Inst *call;
    uint32_t depth;
    bool in_continue;
} Site;

typedef struct Inliner {
    Module *module;
    const PassOptions *options;
    bool inline_all;
    bool obeys_marks; // DontInline
    uint64_t budget;
    InstMap callees, map;
    VECTOR(Site) sites;
    FunctionVector refused; // they waited for a caller that could not take them
    bool changed;
} Inliner;

static Callee *callee_of(const Inliner *inliner, const Function *function) {
    return inst_map_get(&inliner->callees, function->def);
}

static bool has_one_call(const Function *function) {
    return inst_has_one_use(function->def) && function_is_internal(function);
}

// By a non-semantic instruction of a set that we do not know, which would be wrong elsewhere.
static bool describes_itself(const Function *function) {
    FOR_EACH_USE (use, function->def)
        if (inst_function(use->user) == function)
            return true;
    return false;
}

static bool may_inline(const Inliner *inliner, Function *function) {
    if (!function->first || describes_itself(function))
        return false;
    if (inliner->obeys_marks &&
        (literal(function->def, FUNCTION_CONTROL) & SpvFunctionControlDontInlineMask))
        return false;
    const Inst *type = function_return_type(function);
    return inliner->inline_all || type->op == SpvOpTypeVoid || type_allows_phi(type) ||
           function_has_single_exit(function);
}

// Returns whether it had none.
static bool give_single_exit(Inliner *inliner, Function *function) {
    inliner->changed |= function_prune_blocks(function);
    if (function_has_single_exit(function))
        return false;
    function_make_single_exit(function);
    function_prune_blocks(function);
    inliner->changed = true;
    return true;
}

// Gives the function a single exit, and surveys the result.
static void prepare(Inliner *inliner, Function *function) {
    give_single_exit(inliner, function);
    function_order_blocks(function);
    function_cfg(function);
    Callee *callee = callee_of(inliner, function);
    callee->can_abort = false;
    FOR_EACH_BLOCK (block, function) {
        callee->depth = block->depth > callee->depth ? block->depth : callee->depth;
        callee->can_abort |=
            inst_has(block->last, TRAIT_ENDS_INVOCATION) || block->last->op == SpvOpUnreachable;
    }
}

// Sites are taken from last to first, since a split moves all that follows it. But each run of them
// goes forward, so that the copies lie in memory as later walks will meet them.
static void reverse_in_runs(Site *sites, uint32_t start, uint32_t end) {
    enum { RUN = 16 };
    for (; start + RUN <= end; start += RUN) {
        for (uint32_t low = start, high = start + RUN - 1; low < high; low++, high--) {
            Site swapped = sites[low];
            sites[low] = sites[high];
            sites[high] = swapped;
        }
    }
}

static void push_sites(Inliner *inliner, Function *function, Site within) {
    uint32_t start = inliner->sites.count;
    function_cfg(function);
    FOR_EACH_FUNCTION_INST (inst, function)
        if (inst->op == SpvOpFunctionCall)
            PUSH(inliner->module->scratch, &inliner->sites,
                 (Site){inst, within.depth + inst->block->depth + block_is_loop_header(inst->block),
                        within.in_continue || inst->block->in_continue});
    reverse_in_runs(inliner->sites.items, start, inliner->sites.count);
}

// Every path through a continue construct must reach the back edge.
static bool fits(const Callee *callee, Site site) {
    return !(site.in_continue && callee->can_abort) && call_can_pass_on_qualifiers(site.call) &&
           (!callee->depth || site.depth + callee->depth <= MAX_INLINED_DEPTH);
}

// Returns whether the caller's block was split.
static bool inline_site(Inliner *inliner, Site site) {
    Function *function = call_callee(site.call);
    Callee *callee = callee_of(inliner, function);
    if (!callee || (callee->state != WAITING_FOR_CALLER && callee->state != TO_COPY))
        return false;
    bool waiting = callee->state == WAITING_FOR_CALLER;
    if (waiting && has_rewrites_left(inliner->module))
        prepare(inliner, function);
    if (!fits(callee, site) || !may_rewrite(inliner->module, "inline a call", site.call)) {
        if (waiting) {
            callee->state = IN_PROGRESS;
            PUSH(inliner->module->scratch, &inliner->refused, function);
        }
        return false;
    }
    if (waiting)
        push_sites(inliner, function, site);
    else
        callee_of(inliner, inst_function(site.call))->holds_copies = true;
    inliner->changed = true;
    return splice_call(site.call, has_one_call(function), &inliner->map);
}

static void inline_into(Inliner *inliner, Function *function) {
    if (!function->first)
        return;
    push_sites(inliner, function, (Site){0});
    bool split = false;
    while (inliner->sites.count)
        split |= inline_site(inliner, POP(&inliner->sites));
    if (!split)
        return;
    // What follows a call that never returns is cut off.
    function_prune_blocks(function);
    function_rebind_handles(function);
}

static void simplify_callee(Inliner *inliner, Function *function) {
    BodyPass *const passes[] = {
        inliner->inline_all ? promote_all_variables_in : promote_variables_in, simplify_body,
        remove_dead_code_in, drop_constructs_in, join_blocks_in};
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        inliner->changed |= run_on_body(function, passes[i], inliner->options);
}

static uint32_t inst_words(const Inst *inst) {
    return 1U + (inst->type != NULL) + (inst->id != 0) + inst->operand_count;
}

// An argument passed by pointer costs its caller a variable and a store, and its callee a load for
// each read. All of those go when the call does.
static bool copies_shrink_module(const Function *function, uint32_t calls) {
    enum { CALL = 4, POINTER_ARGUMENT = 8, DEFINITION = 16, PARAMETER = 4 };
    uint32_t call = CALL;
    uint32_t shell = DEFINITION;
    FOR_EACH_PARAMETER (parameter, function) {
        call += type_is_pointer(parameter->type) ? POINTER_ARGUMENT : 1;
        shell += PARAMETER;
    }
    uint64_t body = 0;
    FOR_EACH_BLOCK (block, function) {
        body += (block->prev ? inst_words(block->label) : 0) +
                (block->merge ? inst_words(block->merge) : 0);
        FOR_EACH_INST (inst, block) {
            bool goes =
                is_return(inst) ||
                ((inst->op == SpvOpLoad || inst->op == SpvOpStore || is_access_chain(inst)) &&
                 pointer_root(operand(inst, 0))->op == SpvOpFunctionParameter);
            if (goes)
                shell += inst_words(inst);
            else
                body += inst_words(inst);
        }
    }
    return body * calls <= body + shell + (uint64_t)call * calls;
}

static bool is_worth_copying(Inliner *inliner, Function *function) {
    uint32_t calls = function_calls_to(function).count;
    uint64_t growth =
        (uint64_t)function_count_insts(function) * (calls - function_is_internal(function));
    if (inliner->options->for_size && !inliner->inline_all)
        return function_is_internal(function) && copies_shrink_module(function, calls);
    growth *= callee_of(inliner, function)->holds_copies ? 2 : 1;
    if (growth > inliner->budget)
        return false;
    inliner->budget -= growth;
    return true;
}

static void finish(Inliner *inliner, Function *function) {
    Callee *callee = callee_of(inliner, function);
    inline_into(inliner, function);
    while (inliner->refused.count)
        inline_into(inliner, POP(&inliner->refused));
    callee->state = TO_KEEP;
    if (!function_calls_to(function).count || !may_inline(inliner, function) ||
        !has_rewrites_left(inliner->module))
        return;
    simplify_callee(inliner, function);
    if (!is_worth_copying(inliner, function))
        return;
    // What a single exit leaves behind is better tidied once than in each copy.
    if (give_single_exit(inliner, function))
        simplify_callee(inliner, function);
    prepare(inliner, function);
    callee->state = TO_COPY;
}

const char *parse_inline_argument(FlagText flag, InlineArgument *argument) {
    argument->ignores_marks = !strcmp(flag.text, "all");
    argument->is_exhaustive = argument->ignores_marks || !strcmp(flag.text, "exhaustive");
    return argument->is_exhaustive ? NULL : "it takes 'exhaustive' or 'all'";
}

bool inline_calls(Module *module, const PassOptions *options, const InlineArgument *argument) {
    if (module->first_function == module->last_function)
        return false;
    Inliner inliner = {
        .module = module,
        .options = options,
        .inline_all = argument->is_exhaustive,
        .obeys_marks = !argument->ignores_marks,
        .budget = BASE_BUDGET,
        .callees = inst_map_create(module),
        .map = inst_map_create(module),
    };
    FOR_EACH_FUNCTION (function, module) {
        inliner.budget += (uint64_t)function_count_insts(function) *
                          (inliner.inline_all ? BUDGET_FACTOR_FOR_ALL : BUDGET_FACTOR);
        inliner.changed |= has_rewrites_left(module) && function_prune_blocks(function);
    }
    FunctionVector order = functions_bottom_up(module);
    FOR_EACH (Function, function, &order) {
        Callee *callee = NEW(module->scratch, Callee);
        inst_map_set(&inliner.callees, function->def, callee);
        if (has_one_call(function) && may_inline(&inliner, function))
            continue;
        callee->state = IN_PROGRESS;
        finish(&inliner, function);
    }
    return inliner.changed;
}
