// The core of the IR, as a pass needs it. Analyses are included one by one.
#pragma once

#include "ir/annotations.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/entry_points.h"
#include "ir/features.h"
#include "ir/inst_map.h"
#include "ir/module.h"
#include "ir/operands.h"
#include "ir/report.h"
#include "ir/types.h"
