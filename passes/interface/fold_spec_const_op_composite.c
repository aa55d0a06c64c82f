// Folds the specialization operations and composites that depend on no open constant.
#include "ir/edit/specialization.h"
#include "passes/pass.h"

bool fold_spec_const_op_composite(Module *module, const PassOptions *options) {
    (void)options;
    return spec_constants_fold(module);
}
