#include "app/live/display.h"

#include "app/terminal.h"
#include "system/clock.h"

#include <sys/ioctl.h>
#include <unistd.h>

#define TICK_SECONDS 0.02
#define REDRAW_SECONDS 0.2

// Wrapping is off while the status is drawn, so each of its lines is one row whatever it holds.
#define NO_WRAP "\033[?7l"
#define WRAP "\033[?7h"

static bool is_terminal(void) {
    const char *kind = getenv("TERM");
    return isatty(STDERR_FILENO) && kind && strcmp(kind, "dumb") != 0;
}

static void erase(Text *screen, int *rows) {
    if (*rows > 0)
        text_format(screen, "\r\033[%dA\033[J", *rows);
    *rows = 0;
}

static void draw(Text *screen, Player *player, int *rows) {
    enum { USUAL_ROWS = 24 };
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    int most = (size.ws_row > 0 ? size.ws_row : USUAL_ROWS) / 2;
    Text status = {0};
    player_status(player, false, &status);
    size_t length = 0;
    for (; length < status.count && *rows < most; ++*rows)
        length += strcspn(status.items + length, "\n") + 1;
    text_add(screen, NO_WRAP);
    write_printable(screen, status.items, length);
    text_add(screen, WRAP);
    VEC_FREE(status);
}

void serve_terminal(Player *player) {
    bool shows_status = is_terminal();
    Text screen = {0};
    int rows = 0;
    double drawn_at = 0;
    for (bool last = false; !last; sleep_seconds(last ? 0 : TICK_SECONDS)) {
        last = player_is_closing(player);
        Text messages = player_take_messages(player);
        if (messages.count > 0 || last || monotonic_seconds() > drawn_at + REDRAW_SECONDS) {
            drawn_at = monotonic_seconds();
            screen.count = 0;
            erase(&screen, &rows);
            write_printable(&screen, text_string(&messages), messages.count);
            if (shows_status && !last)
                draw(&screen, player, &rows);
            fputs(text_string(&screen), stderr);
        }
        VEC_FREE(messages);
    }
    VEC_FREE(screen);
}
