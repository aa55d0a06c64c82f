// Separates a sample from the derivatives that choose its level, so that the two can stand under
// different control flow.
#pragma once

#include "ir/builder.h"

// Whether this is a plain implicit-level sample that every target can also do with gradients.
bool sample_can_take_gradients(const Inst *inst);
// Takes the derivatives just before the sample, which is edited in place.
void sample_make_gradients_explicit(Inst *sample);
