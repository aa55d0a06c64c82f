#pragma once

#include <stddef.h>

// qsort, but equal items keep their order, where each C library has an order of its own.
void stable_sort(void *items, size_t count, size_t item_size,
                 int (*compare)(const void *, const void *));
