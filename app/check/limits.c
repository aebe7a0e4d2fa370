#include "app/check/limits.h"

#include "app/terminal.h"
#include "system/clock.h"
#include "system/platform.h"

#include <signal.h>
#include <unistd.h>

// A search takes a quarter of the machine's memory, and never more than this unless told to.
enum { DEFAULT_MEGABYTES_MAX = 4096, MEGABYTES_MAX = 1 << 24, THREADS_MAX = 256 };

static atomic_bool interrupted;
static struct {
    double next_at;
    bool shown;
} progress;

bool limits_read(const Arguments *arguments, Effort *effort) {
    int64_t markings = 0, threads = processor_count();
    int64_t quarter = megabytes_available() / 4;
    int64_t megabytes =
        quarter > 0 ? MIN_OF(quarter, DEFAULT_MEGABYTES_MAX) : DEFAULT_MEGABYTES_MAX;
    if (!argument_integer(arguments, "--budget", 1, INT64_MAX, &markings) ||
        !argument_integer(arguments, "--memory", 1, MEGABYTES_MAX, &megabytes) ||
        !argument_integer(arguments, "--threads", 1, THREADS_MAX, &threads))
        return false;
    *effort = (Effort){.markings = (size_t)markings,
                       .bytes = (size_t)megabytes << 20,
                       .threads = (unsigned)threads};
    return true;
}

static void show_progress(void *context, size_t markings, uint64_t edges) {
    (void)context;
    double now = monotonic_seconds();
    if (now < progress.next_at)
        return;
    progress.next_at = now + 0.25;
    progress.shown = true;
    fprintf(stderr, "\r%zu markings, %llu edges (Ctrl-C reports what is known)\033[K", markings,
            (unsigned long long)edges);
}

static void interrupt(int number) {
    (void)number;
    atomic_store(&interrupted, true);
}

void limits_watch(Effort *effort) {
    // A second Ctrl-C ends the program.
    sigaction(SIGINT, &(struct sigaction){.sa_handler = interrupt, .sa_flags = (int)SA_RESETHAND},
              NULL);
    effort->cancel = &interrupted;
    progress.next_at = monotonic_seconds() + 1;
    if (isatty(STDERR_FILENO))
        effort->progress = show_progress;
}

void limits_unwatch(void) {
    signal(SIGINT, SIG_DFL);
    if (progress.shown)
        fputs("\r\033[K", stderr);
    progress.shown = false;
}
