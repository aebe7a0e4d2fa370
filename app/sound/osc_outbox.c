#include "app/sound/osc_outbox.h"
#include "system/clock.h"

// After a stall, what was waiting would otherwise sound all at once.
#define LATE_SECONDS_MAX 0.2

void osc_outbox_add(OscOutbox *outbox, OscLink *link, const char *path, lo_message message,
                    const Onset *onset, double shift) {
    VEC_PUSH(outbox->letters,
             (Letter){link, strdup(path), message, onset->time, onset->origin, shift});
}

void osc_outbox_send(OscOutbox *outbox, const FrameClock *clock, int64_t until) {
    size_t kept = 0;
    VEC_EACH (letter, outbox->letters) {
        if (MIN_OF(letter->origin, letter->time.frame) >= until) {
            outbox->letters.items[kept++] = *letter;
            continue;
        }
        double when = frame_clock_time(clock, (double)letter->time.frame + letter->time.fraction);
        if (when > monotonic_seconds() - LATE_SECONDS_MAX)
            osc_link_send_at(letter->link, letter->path, letter->message, when + letter->shift);
        else
            lo_message_free(letter->message);
        free(letter->path);
    }
    outbox->letters.count = kept;
    outbox->sent_until = MAX_OF(outbox->sent_until, until);
}

void osc_outbox_retract(OscOutbox *outbox, int64_t frame) {
    size_t kept = 0;
    VEC_EACH (letter, outbox->letters) {
        if (letter->origin < frame) {
            outbox->letters.items[kept++] = *letter;
        } else {
            lo_message_free(letter->message);
            free(letter->path);
        }
    }
    outbox->letters.count = kept;
}

void osc_outbox_free(OscOutbox *outbox) {
    osc_outbox_retract(outbox, INT64_MIN);
    VEC_FREE(outbox->letters);
}
