// Same behaviour, less work.
#pragma once

#include "passes/shared/pass.h"

typedef struct AllArgument {
    bool all;
} AllArgument;

typedef struct UnrollArgument {
    bool all, weighs_hints, for_derivatives;
} UnrollArgument;

typedef struct InlineArgument {
    bool is_exhaustive, ignores_marks;
} InlineArgument;

typedef struct RatioArgument {
    bool is_given;
    double ratio;
} RatioArgument;

const char *parse_all_argument(FlagText flag, AllArgument *argument);
const char *parse_unroll_argument(FlagText flag, UnrollArgument *argument);
const char *parse_inline_argument(FlagText flag, InlineArgument *argument);
const char *parse_ratio_argument(FlagText flag, RatioArgument *argument);

bool code_sink(Module *module, const PassOptions *options);
bool combine_loads(Module *module, const PassOptions *options);
bool combine_stores(Module *module);
bool drop_constructs(Module *module, const PassOptions *options);
bool flatten_branches(Module *module, const PassOptions *options);
bool fold_spec_const_op_composite(Module *module);
bool forward_arrays(Module *module, const PassOptions *options);
bool inline_calls(Module *module, const PassOptions *options, const InlineArgument *argument);
bool join_blocks(Module *module, const PassOptions *options);
bool loop_invariant_code_motion(Module *module, const PassOptions *options);
bool loop_unroll_partial(Module *module, const NumberArgument *argument);
bool loop_unswitch(Module *module, const PassOptions *options);
bool private_to_local(Module *module);
bool promote_variables(Module *module, const PassOptions *options, const AllArgument *argument);
bool prune(Module *module, const PassOptions *options);
bool reduce_load_size(Module *module, const RatioArgument *argument);
bool remove_dead_code(Module *module, const PassOptions *options);
bool remove_dead_lanes(Module *module);
bool remove_dead_members(Module *module);
bool remove_dont_inline(Module *module);
bool remove_unread_stores(Module *module);
bool simplify(Module *module, const PassOptions *options);
bool single_exit(Module *module, const PassOptions *options);
bool split_loop_exits(Module *module, const PassOptions *options);
bool strength_reduction(Module *module);
bool sweep_globals(Module *module, const PassOptions *options);
bool unify_constants(Module *module);
bool unroll_loops(Module *module, const PassOptions *options, const UnrollArgument *argument);
bool wrap_opkill(Module *module);
