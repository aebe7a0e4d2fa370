// How a player stands, for people and for programs.
#include "app/live/backstage.h"

#include "engine/net/marking_text.h"
#include "live/json_text.h"
#include "system/clock.h"
#include "views/draw/snapshot.h"

#include <inttypes.h>

// Past these, a status would take longer to make and to read than it stays true.
enum { PLACES_IN_JSON = 2000, PLACES_IN_TEXT = 12 };

typedef struct {
    Store *store;
    State state;
} Glimpse;

// The scene may be a little ahead of the sound, and knows nothing of before its last change.
static Glimpse glimpse(LiveStage *stage, Rat cycle, size_t net) {
    Playing playing = scene_playing(&stage->scene);
    Rat time = rat_max(cycle, playing.handover->at);
    Store *store = store_new(playing.handover->piece->store);
    RunState frozen = run_state_at(playing.performance, net, time, store);
    Glimpse seen = {store, run_state_joined(&frozen, time, store)};
    run_state_free(&frozen);
    return seen;
}

static void glimpse_free(Glimpse *seen) {
    state_free(&seen->state);
    store_free(seen->store);
}

static const char *truth(bool value) {
    return value ? "true" : "false";
}

static void write_json_running(Text *out, const State *state) {
    size_t written = 0;
    text_add(out, ",\"running\":[");
    VEC_EACH (due, state->dues) {
        if (due->kind != DUE_FINISH || written == PLACES_IN_JSON)
            continue;
        text_add(out, written++ == 0 ? "{\"transition\":" : ",{\"transition\":");
        write_json_string(out, state->net->transitions[due->index].name);
        text_format(out, ",\"until\":%.6f}", rat_to_double(due->at));
    }
    text_add(out, "]");
}

static void write_json_lists(LiveStage *stage, const Position *position, Text *out) {
    const Faders *faders = &stage->scene.faders;
    const Piece *piece = scene_edition(&stage->scene)->source.piece;
    text_add(out, ",\"voices\":[");
    VEC_EACH (voice, piece->voices) {
        text_add(out, voice == piece->voices.items ? "{\"name\":" : ",{\"name\":");
        write_json_string(out, voice->name);
        text_format(out, ",\"muted\":%s,\"soloed\":%s,\"audible\":%s}",
                    truth(faders_list(&faders->muted, voice->name)),
                    truth(faders_list(&faders->soloed, voice->name)),
                    truth(faders_let_through(faders, voice->name)));
    }
    text_add(out, "],\"nets\":[");
    for (size_t n = 0; n < piece->nets.count; n++) {
        Glimpse seen = glimpse(stage, position_cycle(position), n);
        text_add(out, n == 0 ? "{\"name\":" : ",{\"name\":");
        write_json_string(out, piece->nets.items[n]->name);
        text_add(out, ",\"marking\":");
        write_json_marking(out, &seen.state.present, PLACES_IN_JSON);
        text_add(out, ",\"colours\":");
        write_json_colours(out, &seen.state.present);
        write_json_running(out, &seen.state);
        text_add(out, ",\"ready\":");
        write_json_ready(out, &seen.state, seen.store);
        text_add(out, "}");
        glimpse_free(&seen);
    }
    text_add(out, "],\"pending\":[");
    VEC_EACH (pending, stage->pending) {
        Text what = {0};
        act_write(&what, &pending->act);
        text_format(out, "%s{\"at\":\"%s\",\"what\":", pending == stage->pending.items ? "" : ",",
                    rat_text(rat_valid(pending->at) ? pending->at : position->floor).text);
        write_json_string(out, text_string(&what));
        text_add(out, "}");
        VEC_FREE(what);
    }
    text_add(out, "]");
}

void status_write_ready(LiveStage *stage, Rat cycle, size_t net, Text *out) {
    Glimpse seen = glimpse(stage, cycle, net);
    write_json_ready(out, &seen.state, seen.store);
    glimpse_free(&seen);
}

void status_write_json(LiveStage *stage, Text *out) {
    Position position = stage_position(stage);
    const Faders *faders = &stage->scene.faders;
    text_format(out,
                "{\"type\":\"status\",\"time\":%.4f,\"cycle\":%.6f,\"cps\":%.9g,\"paused\":%s,"
                "\"hushed\":%s,\"version\":%" PRIu64 ",\"load\":%.4f,\"notes\":%" PRId64
                ",\"late\":%" PRId64 ",\"verdict\":",
                monotonic_seconds(), rat_to_double(position_cycle(&position)),
                rat_to_double(faders->cps), truth(faders->paused), truth(faders->hushed),
                scene_edition(&stage->scene)->version, position.load, position.notes,
                position.late);
    pthread_mutex_lock(&stage->door);
    write_json_string(out, text_string(&stage->verdict));
    text_add(out, ",\"error\":");
    write_json_string(out, text_string(&stage->last_error));
    pthread_mutex_unlock(&stage->door);
    write_json_lists(stage, &position, out);
    text_add(out, "}\n");
}

void status_write_text(LiveStage *stage, Text *out) {
    Position position = stage_position(stage);
    const Faders *faders = &stage->scene.faders;
    const Piece *piece = scene_edition(&stage->scene)->source.piece;
    text_format(out, "cycle %-7.1f %.6g bpm   load %2.0f%%%s%s",
                rat_to_double(position_cycle(&position)), 240 * rat_to_double(faders->cps),
                100 * position.load, faders->paused ? "   paused" : "",
                faders->hushed ? "   hushed" : "");
    if (position.late > 0)
        text_format(out, "   %" PRId64 " late", position.late);
    text_add(out, "\nvoices:");
    VEC_EACH (voice, piece->voices)
        text_format(out, " %s%s", voice->name,
                    faders_list(&faders->muted, voice->name)    ? " (muted)"
                    : faders_list(&faders->soloed, voice->name) ? " (solo)"
                                                                : "");
    text_add(out, "\n");
    for (size_t n = 0; n < piece->nets.count; n++) {
        Glimpse seen = glimpse(stage, position_cycle(&position), n);
        text_format(out, "%s: ", piece->nets.items[n]->name);
        write_marking(out, &seen.state.present, PLACES_IN_TEXT);
        text_add(out, "\n");
        glimpse_free(&seen);
    }
    VEC_EACH (pending, stage->pending) {
        text_format(out, "at cycle %s: ",
                    rat_text(rat_valid(pending->at) ? pending->at : position.floor).text);
        act_write(out, &pending->act);
        text_add(out, "\n");
    }
    pthread_mutex_lock(&stage->door);
    if (stage->last_error.count > 0)
        text_format(out, "last error: %s\n", text_string(&stage->last_error));
    pthread_mutex_unlock(&stage->door);
}
