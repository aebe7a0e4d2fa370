#include "audio/mix/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

// Linux's usual size, which deep patterns need; macOS would give a sixteenth of it.
enum { STACK_BYTES = 8 << 20 };

typedef struct {
    void (*task)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
} Work;

static void *work_through(void *argument) {
    Work *work = argument;
    for (size_t index; (index = atomic_fetch_add(&work->next, 1)) < work->count;)
        work->task(work->context, index);
    return NULL;
}

void parallel_for(size_t count, size_t threads, void (*task)(void *context, size_t index),
                  void *context) {
    Work work = {.task = task, .context = context, .count = count};
    pthread_t helpers[THREADS_MAX];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    size_t started = 0;
    // If a thread cannot be had, the others do its part.
    while (started + 1 < threads && started + 1 < count && started < THREADS_MAX &&
           pthread_create(&helpers[started], &attributes, work_through, &work) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    work_through(&work);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}
