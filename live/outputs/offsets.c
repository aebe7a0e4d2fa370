#include "live/outputs/offsets.h"

#include "dsl/messages.h"

#include <math.h>
#include <strings.h>

static const char *const NAMES[OFFSET_COUNT] = {"sampler", "dirt", "osc",
                                                "midi",    "link", "midi-sync"};

bool offsets_set(Offsets *offsets, const char *word, Text *messages) {
    size_t length = strcspn(word, "=");
    if (word[length] == '\0')
        return message_error(
            messages, "an offset is an output and milliseconds, such as midi=-12, not `%s`", word);
    OffsetId id = 0;
    while (id < OFFSET_COUNT &&
           (strlen(NAMES[id]) != length || strncasecmp(word, NAMES[id], length) != 0))
        id++;
    if (id == OFFSET_COUNT)
        return message_error(
            messages, "an offset is for sampler, dirt, osc, midi, link or midi-sync, not `%.*s`",
            (int)length, word);
    const char *milliseconds = word + length + 1;
    const char *digits = milliseconds + (*milliseconds == '+');
    Rat number = rat_parse(digits, strlen(digits));
    if (!rat_valid(number) || fabs(rat_to_double(number)) > OFFSET_MILLISECONDS_MAX)
        return message_error(messages,
                             "an offset is a number of milliseconds from -%d to %d, not `%s`",
                             OFFSET_MILLISECONDS_MAX, OFFSET_MILLISECONDS_MAX, milliseconds);
    offsets->seconds[id] = rat_to_double(number) / 1000;
    return true;
}

void offsets_write(const Offsets *offsets, Text *out) {
    for (OffsetId id = 0; id < OFFSET_COUNT; id++)
        text_format(out, "%s=%g\n", NAMES[id], 1000 * offsets->seconds[id]);
}
