#include "tools/common/workers.h"

#include "tools/common/program.h"
#include "tools/common/thread.h"

#include <stdlib.h>

void run_on_threads(size_t count, void (*work)(void *argument), void *argument) {
    Thread *others = must_have(calloc(count + 1, sizeof *others));
    size_t started = 0;
    for (; started + 1 < count; started++) {
        others[started] = (Thread){.work = work, .argument = argument};
        if (!thread_start(&others[started]))
            break;
    }
    work(argument);
    while (started)
        thread_join(&others[--started]);
    free(others);
}
