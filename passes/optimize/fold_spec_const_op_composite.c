// Folds the specialization operations and composites that depend on no open constant.
#include "passes/shared/pass.h"
#include "passes/shared/spec_constants.h"

bool fold_spec_const_op_composite(Module *module, const PassOptions *options) {
    (void)options;
    return spec_constants_fold(module);
}
