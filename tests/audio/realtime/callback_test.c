// Runs the audio callback in a child that dies if it allocates, locks or calls the system.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for RTLD_NEXT
#include "audio/realtime/stream.h"
#include "support/notes.h"
#include "support/unit.h"

#if defined(__linux__) && defined(__GLIBC__)
#include <dlfcn.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

typedef enum { CLEAN, ALLOCATED = 10, LOCKED, CALLED_THE_SYSTEM, SILENT, UNGUARDED } Verdict;
enum { FRAMES = 30000 };

static volatile bool guarding;

static void offend(Verdict verdict) {
    if (guarding)
        syscall(SYS_exit_group, verdict);
}

#define GUARDED(verdict, Result, name, parameters, ...)                                            \
    Result name parameters {                                                                       \
        offend(verdict);                                                                           \
        return ((Result(*) parameters)dlsym(RTLD_NEXT, #name))(__VA_ARGS__);                       \
    }

// NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
GUARDED(LOCKED, int, pthread_mutex_lock, (pthread_mutex_t * lock), lock)
GUARDED(LOCKED, int, pthread_rwlock_rdlock, (pthread_rwlock_t * lock), lock)
GUARDED(LOCKED, int, pthread_rwlock_wrlock, (pthread_rwlock_t * lock), lock)
GUARDED(LOCKED, int, pthread_spin_lock, (pthread_spinlock_t * lock), lock)
GUARDED(LOCKED, int, sem_wait, (sem_t * lock), lock)

#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
// The sanitizer has the allocator.
int __sanitizer_install_malloc_and_free_hooks(void (*allocated)(const volatile void *, size_t),
                                              void (*freed)(const volatile void *));

static void freed(const volatile void *block) {
    (void)block;
    offend(ALLOCATED);
}

static void allocated(const volatile void *block, size_t size) {
    (void)size;
    freed(block);
}

__attribute__((constructor)) static void watch_allocator(void) {
    __sanitizer_install_malloc_and_free_hooks(allocated, freed);
}
#else
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

void *malloc(size_t size) {
    offend(ALLOCATED);
    return __libc_malloc(size);
}
void *calloc(size_t count, size_t size) {
    offend(ALLOCATED);
    return __libc_calloc(count, size);
}
void *realloc(void *block, size_t size) {
    offend(ALLOCATED);
    return __libc_realloc(block, size);
}
void free(void *block) {
    offend(ALLOCATED);
    __libc_free(block);
}
#endif
// NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)

static void trapped(int number) {
    (void)number;
    offend(CALLED_THE_SYSTEM);
}

static bool allow_only_exit(void) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
    };
    sigaction(SIGSYS, &(struct sigaction){.sa_handler = trapped}, NULL);
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
                 &(struct sock_fprog){COUNT_OF(steps), steps}) == 0;
}

static int verdict_on(void (*work)(Stream *stream), Stream *stream) {
    pid_t child = fork();
    if (child == 0) {
        guarding = true;
        if (!allow_only_exit())
            offend(UNGUARDED);
        work(stream);
        offend(CLEAN);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    if (WEXITSTATUS(status) == UNGUARDED)
        skip();
    return WEXITSTATUS(status);
}

static void pull_everything(Stream *stream) {
    static float frames[FRAMES][2];
    for (size_t done = 0; done < FRAMES; done += 100)
        stream_pull(stream, frames[done], 100);
    if (frames[FRAMES / 4][0] == 0)
        offend(SILENT);
}

TEST(the_callback_never_allocates_locks_or_calls_the_system) {
    Medley medley;
    // So dense that notes have to give way.
    medley_make(&medley, 5, 2000, FRAMES / 8, true);
    Stream *stream = stream_new(TEST_RATE, 2, true, true);
    VEC_EACH (cue, medley.cues)
        stream_send(stream, cue);
    stream_send(stream, &(Cue){.kind = CUE_RETRACT, .frame = FRAMES / 9});
    stream_send(stream, &(Cue){.kind = CUE_HUSH, .frame = FRAMES / 4});
    stream_send(stream, &(Cue){.kind = CUE_FADE_OUT, .frame = FRAMES / 2, .fade_frames = 1000});
    stream_commit(stream);
    assert_int_equal(verdict_on(pull_everything, stream), CLEAN);
    stream_free(stream);
    medley_free(&medley);
}

static void allocate(Stream *stream) {
    (void)stream;
    free(memory_zeroed(1, 1));
}

static void lock(Stream *stream) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    (void)stream;
    pthread_mutex_lock(&mutex);
}

static void call_the_system(Stream *stream) {
    (void)stream;
    syscall(SYS_getpid);
}

TEST(the_guard_catches_each_offence) {
    // A sanitizer's first block of a size needs a system call, which would be caught instead.
    allocate(NULL);
    assert_int_equal(verdict_on(allocate, NULL), ALLOCATED);
    assert_int_equal(verdict_on(lock, NULL), LOCKED);
    assert_int_equal(verdict_on(call_the_system, NULL), CALLED_THE_SYSTEM);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_callback_never_allocates_locks_or_calls_the_system),
        cmocka_unit_test(the_guard_catches_each_offence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
#else
int main(void) {
    enum { SKIPPED = 77 };
    return SKIPPED;
}
#endif
