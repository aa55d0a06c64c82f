// The passes that work on one function at a time, so that the inliner can run them on a callee.
// Each takes a function with no blocks that never run, and returns whether it changed it.
#pragma once

#include "passes/optimize/passes.h"

typedef bool BodyPass(Function *function, const PassOptions *options);

BodyPass promote_variables_in, promote_all_variables_in, simplify_body, remove_dead_code_in,
    drop_constructs_in, join_blocks_in;

// Prunes the function, runs the pass if there is one, and takes back the scratch memory that it
// used.
bool run_on_body(Function *function, BodyPass *pass, const PassOptions *options);
bool run_on_bodies(Module *module, BodyPass *pass, const PassOptions *options);
