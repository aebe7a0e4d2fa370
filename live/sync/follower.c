#include "live/sync/follower.h"

#include "dsl/messages.h"

#include <math.h>

// Closer than these, the set is left alone.
#define SECONDS_TOLERANCE 0.0002
#define CPS_TOLERANCE (0.002 / 240)
// Between corrections, which bounds what a wild clock can add to the log.
#define REST_SECONDS 0.04
// After we have changed the leader's tempo, it may tell of an earlier one for this long.
#define LEADING_SECONDS 0.1

// Our own beat, at the first cycle that can still be changed.
typedef struct {
    double cycle, time, cps;
} OwnBeat;

static double time_of(const PlayPosition *position, double origin, Rat cycle) {
    FrameTime time = tempo_time_of(&position->tempo, cycle);
    return origin + ((double)time.frame + time.fraction) / (double)position->tempo.rate;
}

static OwnBeat own_beat(const PlayPosition *position, double origin, double now) {
    Rat cycle = position_earliest(position, 0);
    return (OwnBeat){rat_to_double(cycle),
                     position->paused ? now : time_of(position, origin, cycle),
                     rat_to_double(tempo_cps_at(&position->tempo, cycle))};
}

// By how many cycles we are ahead of the leader's nearest bar.
static double cycles_ahead(OwnBeat own, const BeatReading *theirs) {
    return remainder(own.cycle - theirs->cycle - (own.time - theirs->time) * theirs->cps, 1);
}

static bool ask(Strings *words, const char *verb, const char *operand) {
    strings_add(words, verb);
    if (operand)
        strings_add(words, operand);
    return true;
}

static bool ask_with_number(Strings *words, const char *verb, double number) {
    Text digits = {0};
    text_format(&digits, "%.3f", number);
    ask(words, verb, digits.items);
    VEC_FREE(digits);
    return true;
}

// Each of these returns true if nothing more is to be done in this step.

static bool follow_tempo(BeatFollower *follower, OwnBeat own, const BeatReading *theirs,
                         bool paused, double now, Strings *words, Text *messages) {
    const LeaderBackend *backend = follower->leader->backend;
    bool we_changed = follower->own_cps > 0 && fabs(own.cps - follower->own_cps) > 1e-12;
    follower->own_cps = own.cps;
    if (we_changed && backend->set_tempo)
        follower->rests_until = follower->leads_until = now + LEADING_SECONDS;
    if (fabs(own.cps - theirs->cps) <= fmax(CPS_TOLERANCE, theirs->cps_error))
        return false;
    if (we_changed && backend->set_tempo) {
        // The change is dated so that it leaves the leader in phase with us.
        const double dated_back_max = 0.25;
        double since = paused ? 0 : cycles_ahead(own, theirs) / (own.cps - theirs->cps);
        backend->set_tempo(follower->leader, own.cps,
                           own.time - fmin(fmax(since, 0), dated_back_max));
        return true;
    }
    if (now < follower->leads_until)
        return false;
    if (we_changed && !follower->said_whose_tempo)
        message_warning(messages, "the tempo follows %s, so change it there", backend->name);
    follower->said_whose_tempo |= we_changed;
    double bpm = round(240000 * theirs->cps) / 1000;
    follower->own_cps = bpm / 240;
    return ask_with_number(words, "bpm", bpm);
}

static bool follow_transport(BeatFollower *follower, const PlayPosition *position, OwnBeat own,
                             const BeatReading *theirs, Strings *words) {
    Leader *leader = follower->leader;
    bool we_run = !position->paused;
    if (we_run != follower->we_ran) {
        follower->we_ran = we_run;
        follower->awaits_bar = we_run && leader->backend->starts_in_phase;
        follower->rests_until = 0;
        leader->backend->set_running(leader, we_run, own.cycle, own.time);
        return true;
    }
    if (!theirs->running && follower->leader_ran) {
        follower->leader_ran = false;
        if (we_run)
            return ask(words, "pause", NULL);
    }
    if (theirs->jumps != follower->jumps) {
        follower->jumps = theirs->jumps;
        if (we_run || !rat_equal(theirs->jumped_to, position->floor))
            return ask(words, "seek", rat_text(theirs->jumped_to).text);
    }
    bool starts = theirs->running && !follower->leader_ran;
    follower->leader_ran = theirs->running;
    return starts && !we_run && ask(words, "resume", NULL);
}

static void follow_phase(BeatFollower *follower, OwnBeat own, const BeatReading *theirs, double now,
                         Strings *words) {
    double seconds = cycles_ahead(own, theirs) / theirs->cps;
    // A start that is all but in phase need not wait for a whole bar.
    const double late_start_max = 0.01;
    if (follower->awaits_bar && seconds < -late_start_max)
        seconds += 1 / theirs->cps;
    follower->awaits_bar = false;
    if (fabs(seconds) <= fmax(SECONDS_TOLERANCE, theirs->seconds_error))
        return;
    follower->rests_until = now + REST_SECONDS;
    ask_with_number(
        words, "nudge",
        fmin(fmax(1000 * seconds, -NUDGE_EARLIER_MILLISECONDS_MAX), NUDGE_LATER_MILLISECONDS_MAX));
}

void follower_step(BeatFollower *follower, const PlayPosition *position, double origin, double now,
                   Strings *words, Text *messages) {
    BeatReading theirs = follower->leader->backend->read(follower->leader, now, messages);
    OwnBeat own = own_beat(position, origin, now);
    // A set starts at the leader's tempo, so that comes first.
    if (theirs.timed &&
        follow_tempo(follower, own, &theirs, position->paused, now, words, messages))
        return;
    if (follow_transport(follower, position, own, &theirs, words))
        return;
    if (theirs.timed && now >= follower->rests_until && !position->paused && theirs.running)
        follow_phase(follower, own, &theirs, now, words);
}
