// The verbs for tempo, position and knobs.
#include "live/verbs/verb.h"

// Tempo from a cycle in three hours to a thousand a second; beyond that it is a slip of the hand.
#define CPS_LEAST ((Rat){1, 10000})
#define CPS_MOST ((Rat){1000, 1})

static bool read_number(const VerbCall *call, size_t index, Rat least, Rat most, Rat *number) {
    const char *word = call->command->operands.items[index];
    *number = rat_parse(word, strlen(word));
    return (rat_valid(*number) && !rat_less(*number, least) && !rat_less(most, *number)) ||
           message_error(call->messages, "`%s` takes a number from %s to %s, not `%s`",
                         call->command->verb->name, rat_text(least).text, rat_text(most).text,
                         word);
}

// The variant is how many of the verb's units make one cycle a second.
bool verb_tempo(const VerbCall *call) {
    Rat unit = rat_int(call->command->verb->variant), tempo;
    if (!read_number(call, 0, rat_mul(CPS_LEAST, unit), rat_mul(CPS_MOST, unit), &tempo))
        return false;
    call->update->settings.cps = rat_div(tempo, unit);
    call->update->settings.follows_tempo = false;
    call->update->change.retimes = true;
    return rat_valid(call->update->settings.cps) ||
           message_error(call->messages, "that tempo has too many digits to keep exactly");
}

bool verb_nudge(const VerbCall *call) {
    Rat milliseconds;
    if (!read_number(call, 0, rat_int(-NUDGE_EARLIER_MILLISECONDS_MAX),
                     rat_int(NUDGE_LATER_MILLISECONDS_MAX), &milliseconds))
        return false;
    call->update->change.nudge = rat_to_double(milliseconds) / 1000;
    return !call->update->settings.paused ||
           message_error(call->messages, "the clock is paused, so there is no beat to nudge");
}

bool verb_knob(const VerbCall *call) {
    Rat knob, value;
    if (!read_number(call, 0, RAT_ZERO, rat_int(KNOB_COUNT - 1), &knob) ||
        !read_number(call, 1, RAT_ZERO, RAT_ONE, &value))
        return false;
    call->update->settings.knobs[rat_floor(knob)] = (float)rat_to_double(value);
    return true;
}

bool verb_seek(const VerbCall *call) {
    // Far past any set, and it leaves exact time plenty of room.
    const Rat furthest = rat_int(INT64_C(1000000000));
    SetUpdate *update = call->update;
    if (!read_number(call, 0, RAT_ZERO, furthest, &update->change.seek_to))
        return false;
    update->handover = handover_new(call->piece);
    update->handover->at = update->change.seek_to;
    return true;
}

bool verb_pause(const VerbCall *call) {
    call->update->settings.paused = call->command->verb->variant;
    return true;
}
