#pragma once

#include <stddef.h>

// Calls `work` on up to `count` threads, and waits for all. The calling thread is one of them, so
// the work is done even if no other can start.
void run_on_threads(size_t count, void (*work)(void *argument), void *argument);
