#include "app/sound/progress.h"

#include "app/terminal.h"
#include "system/clock.h"

#include <unistd.h>

#define SECONDS_BETWEEN 0.25
#define ERASE_LINE "\033[K"

Progress progress_start(void) {
    double now = monotonic_seconds();
    return (Progress){now, now, .wanted = isatty(STDERR_FILENO)};
}

void progress_show(Progress *progress, double share) {
    double now = monotonic_seconds();
    if (!progress->wanted || share <= 0 || now - progress->last_shown < SECONDS_BETWEEN)
        return;
    share = MIN_OF(share, 1);
    // The cursor goes back to the margin, so that any message writes over this.
    fprintf(stderr, ERASE_LINE "rendering: %2.0f%%, %.0f s left\r", 100 * share,
            (now - progress->started) * (1 - share) / share);
    progress->last_shown = now;
    progress->showing = true;
}

void progress_clear(Progress *progress) {
    if (progress->showing)
        fputs(ERASE_LINE, stderr);
    progress->showing = false;
}
