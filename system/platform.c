// For O_TMPFILE and posix_spawn_file_actions_addclosefrom_np.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "system/platform.h"

#include "engine/base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

int64_t megabytes_available(void) {
    int64_t megabytes = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) >> 20;
    FILE *file = fopen("/sys/fs/cgroup/memory.max", "r");
    char line[32];
    if (file && fgets(line, sizeof line, file) && strtoll(line, NULL, 10) > 0)
        megabytes = MIN_OF(megabytes, strtoll(line, NULL, 10) >> 20);
    if (file)
        fclose(file);
    struct rlimit cap;
    if (getrlimit(RLIMIT_AS, &cap) == 0 && cap.rlim_cur != RLIM_INFINITY)
        megabytes = MIN_OF(megabytes, (int64_t)(cap.rlim_cur >> 20));
    return megabytes;
}

int64_t megabytes_spare(void) {
    // It starts with the pages of address space, which `ulimit -v` counts, and then those in use.
    FILE *file = fopen("/proc/self/statm", "r");
    char line[128] = "", *rest = line;
    if (file && !fgets(line, sizeof line, file))
        line[0] = '\0';
    if (file)
        fclose(file);
    int64_t mapped = strtoll(line, &rest, 10) * sysconf(_SC_PAGESIZE) >> 20,
            resident = strtoll(rest, NULL, 10) * sysconf(_SC_PAGESIZE) >> 20,
            spare = megabytes_available() - resident;
    struct rlimit cap;
    if (getrlimit(RLIMIT_AS, &cap) == 0 && cap.rlim_cur != RLIM_INFINITY)
        spare = MIN_OF(spare, (int64_t)(cap.rlim_cur >> 20) - mapped);
    return MAX_OF(spare, 0);
}

int64_t processor_count(void) {
    return MAX_OF(sysconf(_SC_NPROCESSORS_ONLN), 1);
}

static struct timespec time_after(struct timespec start, double seconds) {
    const long billion = 1000000000;
    long nanoseconds = start.tv_nsec + (long)(seconds * (double)billion);
    return (struct timespec){start.tv_sec + nanoseconds / billion, nanoseconds % billion};
}

#ifdef __APPLE__

#include <crt_externs.h>
#include <mach-o/dyld.h>

static bool own_path(char path[PATH_MAX]) {
    return _NSGetExecutablePath(path, &(uint32_t){PATH_MAX}) == 0;
}

static int spawn_alone(const char *path, pid_t *process, posix_spawn_file_actions_t *actions,
                       posix_spawnattr_t *attributes, char *const *words) {
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_CLOEXEC_DEFAULT);
    return posix_spawn(process, path, actions, attributes, words, *_NSGetEnviron());
}

struct timespec file_changed_at(const struct stat *file) {
    return file->st_ctimespec;
}

int nameless_open(const char *folder) {
    (void)folder;
    return -1;
}

bool nameless_link(int descriptor, const char *path) {
    (void)descriptor;
    (void)path;
    errno = ENOTSUP;
    return false;
}

void condition_init(pthread_cond_t *condition) {
    pthread_cond_init(condition, NULL);
}

void condition_wait(pthread_cond_t *condition, pthread_mutex_t *lock, double seconds) {
    struct timespec wait = time_after((struct timespec){0}, seconds);
    pthread_cond_timedwait_relative_np(condition, lock, &wait);
}

#else

// That path leads to the running program even after an upgrade has replaced its file.
static bool own_path(char path[PATH_MAX]) {
    return snprintf(path, PATH_MAX, "/proc/self/exe") > 0;
}

static int spawn_alone(const char *path, pid_t *process, posix_spawn_file_actions_t *actions,
                       posix_spawnattr_t *attributes, char *const *words) {
    posix_spawn_file_actions_addclosefrom_np(actions, STDERR_FILENO + 1);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK);
    return posix_spawn(process, path, actions, attributes, words, environ);
}

struct timespec file_changed_at(const struct stat *file) {
    return file->st_ctim;
}

#define OPEN_FILES "/proc/self/fd"

int nameless_open(const char *folder) {
    return access(OPEN_FILES, X_OK) == 0 ? open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666) : -1;
}

bool nameless_link(int descriptor, const char *path) {
    char own[sizeof OPEN_FILES "/2147483647"];
    snprintf(own, sizeof own, OPEN_FILES "/%d", descriptor);
    return linkat(AT_FDCWD, own, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

void condition_init(pthread_cond_t *condition) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

void condition_wait(pthread_cond_t *condition, pthread_mutex_t *lock, double seconds) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    struct timespec until = time_after(now, seconds);
    pthread_cond_timedwait(condition, lock, &until);
}

#endif

static int spawn(const char *path, const char *const *words, int channel, pid_t *process) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, channel, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, channel, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    int error = spawn_alone(path, process, &actions, &attributes, (char *const *)words);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

int spawn_self(const char *const *words, int channel, pid_t *process) {
    char path[PATH_MAX];
    return own_path(path) ? spawn(path, words, channel, process) : ENAMETOOLONG;
}

int spawn_beside(const char *name, int channel, pid_t *process) {
    char own[PATH_MAX], real[PATH_MAX], path[PATH_MAX];
    if (!own_path(own) || !realpath(own, real))
        return ENOENT;
    int folder = (int)(strrchr(real, '/') - real);
    if (snprintf(path, sizeof path, "%.*s/%s", folder, real, name) >= PATH_MAX)
        return ENAMETOOLONG;
    return spawn(path, (const char *[]){name, NULL}, channel, process);
}
