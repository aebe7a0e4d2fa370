#include "system/thread.h"

#include <signal.h>
#include <stdlib.h>

pthread_t thread_start(void *(*run)(void *), void *context) {
    enum { STACK_BYTES = 8 << 20 };
    pthread_attr_t attributes;
    sigset_t stopping, before;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigemptyset(&stopping);
    sigaddset(&stopping, SIGINT);
    sigaddset(&stopping, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stopping, &before);
    if (pthread_create(&thread, &attributes, run, context) != 0)
        abort(); // as for memory: there are only ever a few dozen
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return thread;
}
