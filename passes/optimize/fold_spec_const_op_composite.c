// Folds the specialization operations and composites that depend on no open constant.
#include "passes/optimize/passes.h"
#include "passes/shared/spec_constants.h"

bool fold_spec_const_op_composite(Module *module) {
    return spec_constants_fold(module);
}
