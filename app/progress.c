#include "app/progress.h"

#include "app/terminal.h"
#include "system/clock.h"
#include "system/interrupt.h"

#include <unistd.h>

#define SECONDS_BETWEEN 0.25
#define ERASE_LINE "\033[K"

typedef struct {
    Text *messages;
    double started, last_shown;
    bool wanted, showing;
} ProgressLine;

static bool show_progress(void *context, double share) {
    ProgressLine *line = context;
    double now = monotonic_seconds();
    print_messages(line->messages);
    if (line->wanted && share > 0 && now - line->last_shown >= SECONDS_BETWEEN) {
        share = MIN_OF(share, 1);
        // The cursor goes back to the margin, so that any message writes over this.
        fprintf(stderr, ERASE_LINE "rendering: %2.0f%%, %.0f s left\r", 100 * share,
                (now - line->started) * (1 - share) / share);
        line->last_shown = now;
        line->showing = true;
    }
    return !interrupted();
}

bool render_with_progress(const Source *source, const Score *score, RenderSettings settings,
                          Text *messages) {
    double now = monotonic_seconds();
    ProgressLine line = {messages, now, now, .wanted = isatty(STDERR_FILENO)};
    settings.progress = show_progress;
    settings.context = &line;
    interrupt_catch();
    bool written = render_score(source, score, &settings, messages);
    if (line.showing)
        fputs(ERASE_LINE, stderr);
    print_messages(messages);
    interrupt_pass_on();
    return written;
}
