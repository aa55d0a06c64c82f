// Starts and joins a thread. It is all inline, so that the plugin for SPIRV-Tools can use it too.
#pragma once

#include <stdbool.h>

#ifdef _WIN32
#include <process.h>
#include <windows.h>
#else
#include <pthread.h>
#endif

enum { THREAD_STACK_BYTES = 8 << 20 };

// The caller sets the first two, and keeps it in place until it is joined.
typedef struct Thread {
    void (*work)(void *argument);
    void *argument;
#ifdef _WIN32
    HANDLE handle;
#else
    pthread_t handle;
#endif
} Thread;

#ifdef _WIN32

static inline unsigned __stdcall thread_main(void *self) {
    Thread *thread = self;
    thread->work(thread->argument);
    return 0;
}

static inline bool thread_start(Thread *thread) {
    thread->handle = (HANDLE)_beginthreadex(NULL, THREAD_STACK_BYTES, thread_main, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle != NULL;
}

static inline void thread_join(Thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

#else

static inline void *thread_main(void *self) {
    Thread *thread = self;
    thread->work(thread->argument);
    return NULL;
}

static inline bool thread_start(Thread *thread) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    bool has_started = !pthread_create(&thread->handle, &attributes, thread_main, thread);
    pthread_attr_destroy(&attributes);
    return has_started;
}

static inline void thread_join(Thread *thread) {
    pthread_join(thread->handle, NULL);
}

#endif
