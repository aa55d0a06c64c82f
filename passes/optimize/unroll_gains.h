// Finds the hinted loops whose unrolling lets a local array leave memory.
#pragma once

#include "ir/core/inst_map.h"

// Has the label of each such header. Needs a current Cfg; uses marks.
InstMap loops_that_free_arrays(Function *function);
