// All that Linux and macOS do differently.
#pragma once
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>

// The machine's memory, or its container's or `ulimit -v` if that is less.
int64_t megabytes_available(void);
// How much of that this process has not taken yet.
int64_t megabytes_spare(void);
// At least 1.
int64_t processor_count(void);

// When the file or its details last changed.
struct timespec file_changed_at(const struct stat *file);

// A new file that vanishes with the process, however that ends, unless it has been given a name.
// -1 where the system or the folder's file system has none.
int nameless_open(const char *folder);
// Leaves errno set when it returns false.
bool nameless_link(int descriptor, const char *path);

// Starts this program again with `channel` as its input and output, and none of our other files.
// `words` ends with NULL. Returns 0 or an errno.
int spawn_self(const char *const *words, int channel, pid_t *process);
// The same for another program, which is in the same folder as this one.
int spawn_beside(const char *name, int channel, pid_t *process);

// A condition variable whose waits a step of the wall clock cannot stretch.
void condition_init(pthread_cond_t *condition);
void condition_wait(pthread_cond_t *condition, pthread_mutex_t *lock, double seconds);
