#include "app/search_watch.h"

#include "app/terminal.h"
#include "system/clock.h"

#include <signal.h>
#include <unistd.h>

static atomic_bool interrupted;
static struct {
    double next_at;
    bool shown;
} progress;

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

void search_watch(Effort *effort) {
    // A second Ctrl-C ends the program.
    sigaction(SIGINT, &(struct sigaction){.sa_handler = interrupt, .sa_flags = (int)SA_RESETHAND},
              NULL);
    effort->cancel = &interrupted;
    progress.next_at = monotonic_seconds() + 1;
    if (isatty(STDERR_FILENO))
        effort->progress = show_progress;
}

void search_unwatch(void) {
    signal(SIGINT, SIG_DFL);
    if (progress.shown)
        fputs("\r\033[K", stderr);
    progress.shown = false;
}
