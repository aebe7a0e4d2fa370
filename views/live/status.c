#include "views/live/status.h"

#include "dsl/messages.h"
#include "engine/net/marking_text.h"
#include "live/json_text.h"
#include "views/draw/snapshot.h"

#include <inttypes.h>

// Past these, a status would take longer to make and to read than it stays true.
enum { PLACES_IN_JSON = 2000, PLACES_IN_TEXT = 12 };

typedef struct {
    Store *store;
    State state;
} NetState;

// The state may be a little ahead of the sound, and knows nothing of before its last change.
static NetState net_state_at(const Session *session, Rat cycle, size_t net) {
    Playing playing = set_state_playing(&session->state);
    Rat time = rat_max(cycle, playing.handover->at);
    Store *store = store_new(playing.handover->piece->store);
    RunState frozen = run_state_at(playing.performance, net, time, store);
    NetState seen = {store, run_state_joined(&frozen, time, store)};
    run_state_free(&frozen);
    return seen;
}

static void net_state_free(NetState *seen) {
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

static void write_json_route(Text *out, const State *state) {
    text_add(out, ",\"route\":[");
    for (size_t left = state->route.count, written = 0; left > 0 && written < PLACES_IN_JSON;
         left--) {
        const SteeredTurn *turn = &state->route.items[left - 1];
        text_add(out, written++ == 0 ? "{\"transition\":" : ",{\"transition\":");
        write_json_string(out, state->net->transitions[turn->transition].name);
        text_format(out, ",\"at\":\"%s\"}", rat_text(turn->at).text);
    }
    text_add(out, "]");
}

static void write_json_lists(const Session *session, const PlayPosition *position, Text *out) {
    const SetSettings *settings = &session->state.settings;
    const Piece *piece = set_state_version(&session->state)->source.piece;
    text_add(out, ",\"voices\":[");
    VEC_EACH (voice, piece->voices) {
        text_add(out, voice == piece->voices.items ? "{\"name\":" : ",{\"name\":");
        write_json_string(out, voice->name);
        text_format(out, ",\"muted\":%s,\"soloed\":%s,\"audible\":%s}",
                    truth(voice_list_has(&settings->muted, voice->name)),
                    truth(voice_list_has(&settings->soloed, voice->name)),
                    truth(voice_is_audible(settings, voice->name)));
    }
    text_add(out, "],\"nets\":[");
    for (size_t n = 0; n < piece->nets.count; n++) {
        NetState seen = net_state_at(session, position_cycle(position), n);
        text_add(out, n == 0 ? "{\"name\":" : ",{\"name\":");
        write_json_string(out, piece->nets.items[n]->name);
        text_add(out, ",\"marking\":");
        write_json_marking(out, &seen.state.present, PLACES_IN_JSON);
        text_add(out, ",\"colours\":");
        write_json_colours(out, &seen.state.present);
        write_json_running(out, &seen.state);
        write_json_route(out, &seen.state);
        text_add(out, ",\"ready\":");
        write_json_ready(out, &seen.state, seen.store);
        text_add(out, "}");
        net_state_free(&seen);
    }
    text_add(out, "],\"overrides\":{");
    VEC_EACH (override, settings->overrides) {
        char *name = strndup(*override, strcspn(*override, "="));
        text_add(out, override == settings->overrides.items ? "" : ",");
        write_json_string(out, name);
        text_add(out, ":");
        write_json_string(out, *override + strlen(name) + 1);
        free(name);
    }
    text_add(out, "},\"knobs\":{");
    for (int knob = 0; knob < KNOB_COUNT; knob++)
        if (settings->knobs[knob] != 0)
            text_format(out, "%s\"%d\":%.4g", VEC_LAST(*out) == '{' ? "" : ",", knob,
                        (double)settings->knobs[knob]);
    text_add(out, "},\"pending\":[");
    VEC_EACH (pending, session->pending) {
        Text what = {0};
        command_write(&what, &pending->command);
        text_format(out, "%s{\"at\":\"%s\",\"what\":", pending == session->pending.items ? "" : ",",
                    rat_text(rat_valid(pending->at) ? pending->at : position->floor).text);
        write_json_string(out, text_string(&what));
        text_add(out, "}");
        VEC_FREE(what);
    }
    text_add(out, "]");
}

void status_write_ready(const Session *session, Rat cycle, size_t net, Text *out) {
    NetState seen = net_state_at(session, cycle, net);
    write_json_ready(out, &seen.state, seen.store);
    net_state_free(&seen);
}

// A ramp or a pattern has it change from moment to moment.
static double cps_heard(const PlayPosition *position) {
    return rat_to_double(tempo_cps_at(&position->tempo, position_cycle(position)));
}

void status_write_json(const Session *session, Text *out) {
    PlayPosition position = scheduler_position(session->scheduler);
    const SetSettings *settings = &session->state.settings;
    text_format(out,
                "{\"type\":\"status\",\"time\":%.4f,\"cycle\":%.6f,\"cps\":%.9g,\"paused\":%s,"
                "\"hushed\":%s,\"version\":%" PRIu64 ",\"load\":%.4f,\"notes\":%" PRId64
                ",\"late\":%" PRId64 ",\"underflows\":%" PRId64 ",\"verdict\":",
                session_seconds(session), rat_to_double(position_cycle(&position)),
                cps_heard(&position), truth(settings->paused), truth(settings->hushed),
                set_state_version(&session->state)->number, position.output.load,
                position.output.notes, position.output.late, position.output.underflows);
    write_json_string(out, text_string(&session->verdict));
    text_add(out, ",\"error\":");
    write_json_string(out, text_string(&session->last_error));
    text_format(out, ",\"song\":%" PRIu32, session->state.song + 1);
    write_json_lists(session, &position, out);
    text_add(out, "}\n");
}

static void write_overrides(Text *out, const SetSettings *settings) {
    size_t start = out->count;
    VEC_EACH (override, settings->overrides)
        message_format(out, "%s%s", out->count == start ? "set: " : ", ", *override);
    for (int knob = 0; knob < KNOB_COUNT; knob++)
        if (settings->knobs[knob] != 0)
            text_format(out, "%scc(%d)=%.3g", out->count == start ? "set: " : ", ", knob,
                        (double)settings->knobs[knob]);
    text_add(out, out->count > start ? "\n" : "");
}

void status_write_text(const Session *session, Text *out) {
    PlayPosition position = scheduler_position(session->scheduler);
    const SetSettings *settings = &session->state.settings;
    const Piece *piece = set_state_version(&session->state)->source.piece;
    text_format(out, "cycle %-7.1f %.6g bpm   load %2.0f%%%s%s",
                rat_to_double(position_cycle(&position)), 240 * cps_heard(&position),
                100 * position.output.load, settings->paused ? "   paused" : "",
                settings->hushed ? "   hushed" : "");
    if (position.output.late > 0)
        text_format(out, "   %" PRId64 " late", position.output.late);
    if (position.output.underflows > 0)
        text_format(out, "   %" PRId64 " underflow%s", position.output.underflows,
                    position.output.underflows == 1 ? "" : "s");
    text_add(out, "\nvoices:");
    VEC_EACH (voice, piece->voices)
        text_format(out, " %s%s", voice->name,
                    voice_list_has(&settings->muted, voice->name)     ? " (muted)"
                    : voice_list_has(&settings->stopped, voice->name) ? " (stopped)"
                    : voice_list_has(&settings->soloed, voice->name)  ? " (solo)"
                                                                      : "");
    text_add(out, "\n");
    write_overrides(out, settings);
    for (size_t n = 0; n < piece->nets.count; n++) {
        NetState seen = net_state_at(session, position_cycle(&position), n);
        text_format(out, "%s: ", piece->nets.items[n]->name);
        write_marking(out, &seen.state.present, PLACES_IN_TEXT);
        text_add(out, "\n");
        net_state_free(&seen);
    }
    VEC_EACH (pending, session->pending) {
        text_format(out, "at cycle %s: ",
                    rat_text(rat_valid(pending->at) ? pending->at : position.floor).text);
        command_write(out, &pending->command);
        text_add(out, "\n");
    }
    if (session->last_error.count > 0)
        text_format(out, "last error: %s\n", text_string(&session->last_error));
}
