// --link: an Ableton Link session leads the set. The program in link/ is the peer, and this asks
// it.
#include "dsl/messages.h"
#include "io/backends.h"
#include "system/clock.h"
#include "system/subprocess.h"

enum { BEATS_PER_CYCLE = 4 };
#define ANSWER_SECONDS_MAX 5.0
// Others answer within this, and the set does not start before it knows of them.
#define DISCOVERY_SECONDS 0.75

typedef struct {
    Leader leader;
    Subprocess peer;
    double joined_at;
    int others;
    bool has_started, is_lost;
    BeatReading reading;
} LinkLeader;

// Every answer is the session's state. Returns how many others are in it, or -1.
static int ask(LinkLeader *link, const char *verb, double number, double time) {
    link->peer.deadline = monotonic_seconds() + ANSWER_SECONDS_MAX;
    json_t *answer = subprocess_ask(&link->peer, json_pack("[sff]", verb, number, time));
    double bpm = 0, beat = 0;
    int others = -1, playing = 0;
    link->reading.timed = answer && json_unpack(answer, "[ibFFF]", &others, &playing, &bpm, &beat,
                                                &link->reading.time) == 0;
    json_decref(answer);
    if (!link->reading.timed)
        return -1;
    link->reading.running = playing;
    link->reading.cps = bpm / 60 / BEATS_PER_CYCLE;
    link->reading.cycle = beat / BEATS_PER_CYCLE;
    return others;
}

static BeatReading read_session(Leader *leader, double now, Text *messages) {
    LinkLeader *link = (LinkLeader *)leader;
    int others = ask(link, "read", 0, 0);
    if (others < 0 && !link->is_lost)
        message_warning(messages, "Link has stopped (%s), so the set plays on at this tempo",
                        link->peer.failure.message);
    else if (others >= 0 && others != link->others)
        message_format(messages, "Link: %d other%s\n", others, others == 1 ? "" : "s");
    link->is_lost = others < 0;
    link->others = others;
    BeatReading reading = link->reading;
    // Whoever starts a player wants to hear it, whether or not the others are playing.
    if (!link->has_started)
        reading.running = others != 0 || now > link->joined_at + DISCOVERY_SECONDS;
    return reading;
}

static void set_tempo(Leader *leader, double cps, double time) {
    ask((LinkLeader *)leader, "tempo", cps * 60 * BEATS_PER_CYCLE, time);
}

static void set_running(Leader *leader, bool running, double cycle, double time) {
    LinkLeader *link = (LinkLeader *)leader;
    link->has_started = true;
    link->reading.running = running;
    ask(link, running ? "start" : "stop", cycle * BEATS_PER_CYCLE, time);
}

static void leave(Leader *leader) {
    LinkLeader *link = (LinkLeader *)leader;
    ask(link, "leave", 0, 0);
    subprocess_end(&link->peer);
}

bool link_leader_open(OutputContext *opening, Failure *failure) {
    static const LeaderBackend backend = {
        "Link", OFFSET_LINK, .starts_in_phase = true, read_session, set_tempo, set_running, leave};
    static const atomic_bool never = false;
    const OutputSettings *settings = opening->settings;
    if (!settings->link)
        return true;
    LinkLeader *link = NEW(LinkLeader, 1);
    *link = (LinkLeader){{&backend},
                         {"petrichor-link", ANSWER_SECONDS_MAX, &never, .is_program = true},
                         .others = -1};
    outputs_set_leader(opening->outputs, &link->leader);
    if (ask(link, "join", settings->cps * 60 * BEATS_PER_CYCLE, 0) < 0)
        return failure_set(failure, NOWHERE,
                           "--link needs the program petrichor-link beside this one, and %s; it is "
                           "built if Link's headers (ableton-link-dev) are installed",
                           link->peer.failure.message);
    link->joined_at = monotonic_seconds();
    return true;
}
