// All that Linux and macOS do differently.
#pragma once
#include <pthread.h>
#include <stdint.h>
#include <sys/stat.h>

// The machine's memory, or its container's if that is less.
int64_t megabytes_available(void);
// At least 1.
int64_t processor_count(void);

// When the file or its details last changed.
struct timespec file_changed_at(const struct stat *file);

// A condition variable whose waits a step of the wall clock cannot stretch.
void bell_init(pthread_cond_t *bell);
void bell_wait(pthread_cond_t *bell, pthread_mutex_t *lock, double seconds);
