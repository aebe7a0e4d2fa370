// The inside of a LiveStage, shared by the files that make it up.
//
// The scheduler takes only `door`, under which nothing slow is ever done. The scene is under
// `scene_lock`, which is taken first.
#pragma once
#include "app/live/news.h"
#include "app/live/scene.h"
#include "app/live/set_log.h"
#include "app/live/stage.h"
#include "system/platform.h"

// What the scheduler last said of itself.
typedef struct {
    TempoMap tempo;
    Rat floor;
    bool paused;
    double seen_at; // when the next two were true, in monotonic seconds
    int64_t now, earliest;
    double load;
    int64_t notes, late;
} Position;

// The first cycle at which something decided `margin` seconds after that could still be heard.
Rat position_earliest(const Position *position, double margin);
Rat position_cycle(const Position *position);
double position_time_of(const Position *position, Rat cycle);

typedef enum { OFFER_NONE, OFFER_MADE, OFFER_TAKEN, OFFER_LATE, OFFER_LOADING } OfferState;

typedef struct {
    Act act;
    Rat at;             // invalid until it has been given a time
    uint64_t vetted_in; // the outlook in which an edit's verdict was finished, or 0
    Text verdict;
} Pending;

// A thorough pre-flight, or the sounds of an edit to be loaded.
typedef struct {
    Generation trial;
    Rat at, cps;
} Rehearsal;

struct LiveStage {
    pthread_mutex_t door;
    pthread_cond_t scheduler_bell, answer_bell;
    Position position;
    OfferState offer_state;
    Change *offer;
    int64_t offer_frame;
    Rehearsal preview;
    Text messages, last_error, verdict;
    Edition *edition;
    NewsRing news;
    double news_wanted_at;
    atomic_bool closing, quit_asked;

    pthread_mutex_t scene_lock;
    pthread_cond_t director_bell, vetter_bell;
    Scene scene;
    VEC(Pending) pending;
    uint64_t outlook, vetted_in; // the first rises whenever the tokens' future changes
    _Atomic uint64_t edits_begun;
    uint64_t evaluation_accepted;
    double effort_seconds; // how long working out an act has lately taken
    SetLog *log;
    Reporter reporter;
    atomic_bool vetting_cancelled;
    pthread_t director, vetter;
};

// `log` may be NULL. Closing waits for the stage's own threads; all callers must have returned.
LiveStage *stage_open(Edition *edition, const Arguments *arguments, SetLog *log, Position position);
void stage_begin_closing(LiveStage *stage);
void stage_close(LiveStage *stage);

Position stage_position(LiveStage *stage);
// As stage_tell, and keeps a line of it as the last error.
void stage_tell_error(LiveStage *stage, const char *lines);
void stage_set_verdict(LiveStage *stage, const Text *verdict);

void rehearsal_free(Rehearsal *rehearsal);

// The rest need `scene_lock` to be held.

// The next multiple of `every` that can still be met.
Rat director_time_for(LiveStage *stage, Rat every);
// Does an act at once, though after any whose cycle comes first, for which it lets go of the lock.
// Complains when it returns false.
bool director_perform(LiveStage *stage, Pending *pending);
// Takes an act that is to wait for its cycle, and zeroes it. Complains when it returns false.
bool director_defer(LiveStage *stage, Pending *pending);
void *director_run(void *context);
void director_withdraw_edit(LiveStage *stage, const Edition *only);

// The edit as it would be taken, after the pokes that wait to come before it. `capture` is where
// this thread's complaints are going, or NULL.
Handover *edit_foresee(LiveStage *stage, const Pending *edit, Text *capture);
Rehearsal edit_rehearsal(const LiveStage *stage, const Pending *edit, const Handover *foreseen);

// Has the vetter stop, and look again for the verdict that is most needed.
void vetter_wake(LiveStage *stage);
// Says that every verdict is out of date.
void vetter_outdate(LiveStage *stage);
void *vetter_run(void *context);
// Loads and vets an edit, and then does it or leaves it pending. It takes the lock by itself.
bool edit_submit(LiveStage *stage, Act *act, Text *reply);

void status_write_json(LiveStage *stage, Text *out);
// The transitions of a net that could fire at that cycle, as a JSON list.
void status_write_ready(LiveStage *stage, Rat cycle, size_t net, Text *out);
void status_write_text(LiveStage *stage, Text *out);
