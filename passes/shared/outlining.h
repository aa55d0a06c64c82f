// Moves a consumer of descriptors, with the steps that lead to it, into a function that all
// consumers of its shape can call.
#pragma once

#include "ir/core/word_map.h"

typedef struct ConsumerShape {
    WordVector key;       // equal for consumers that differ only in their arguments
    InstVector arguments; // the values that it takes from its function
} ConsumerShape;

// False if the consumer cannot leave its function.
bool consumer_shape(const Inst *consumer, ConsumerShape *shape);

// Makes the function, and returns the consumer's copy in it.
Inst *consumer_outline(const Inst *consumer, const ConsumerShape *shape);

void consumer_replace_by_call(Inst *consumer, const ConsumerShape *shape, Function *outlined);
