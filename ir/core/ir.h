// All of the core that is used widely.
#pragma once

#include "ir/core/annotations.h"
#include "ir/core/builder.h"
#include "ir/core/constants.h"
#include "ir/core/entry_points.h"
#include "ir/core/features.h"
#include "ir/core/image_operands.h"
#include "ir/core/inst_map.h"
#include "ir/core/memory_operands.h"
#include "ir/core/module.h"
#include "ir/core/operands.h"
#include "ir/core/report.h"
#include "ir/core/types.h"
