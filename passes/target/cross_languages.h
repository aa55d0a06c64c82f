// What the languages that SPIRV-Cross writes can express.
#pragma once

#include "passes/target/obstacles.h"
#include "passes/target/target_options.h"

void find_cross_obstacles(Obstacles *obstacles, Target target);
