#include "support/offline_set.h"

#include "app/terminal.h"
#include "support/unit.h"

#include <math.h>

static void hear(void *context, const Onset *onset) {
    OfflineSet *set = context;
    Heard heard = {onset->time.frame, onset->origin, onset->cycle, "", onset->voice};
    if (controls_have(onset->controls, CONTROL_S))
        snprintf(heard.what, sizeof heard.what, "%s",
                 controls_text(onset->controls, CONTROL_S, ""));
    else
        snprintf(heard.what, sizeof heard.what, "%g",
                 controls_number(onset->controls, CONTROL_MIDINOTE, 0));
    VEC_PUSH(set->heard, heard);
}

OfflineSet *offline_open(const char *text) {
    OfflineSet *set = NEW(OfflineSet, 1);
    Source source = {.name = "test"};
    text_add(&source.text, text);
    terminal_capture(&set->said);
    bool loaded = source_load(&source, &set->arguments, NULL, 0);
    terminal_capture(NULL);
    if (!loaded)
        fail_msg("%s", text_string(&set->said));
    Edition *edition = edition_from(&source);
    scene_open(&set->scene, edition, &set->arguments);
    transport_open(&set->transport, edition, OFFLINE_RATE, 0, RAT_INVALID, &set->voices,
                   (OnsetSink){.context = set, .onset = hear});
    edition_release(edition);
    return set;
}

void offline_close(OfflineSet *set) {
    transport_close(&set->transport);
    scene_close(&set->scene);
    key_set_free(&set->voices);
    VEC_FREE(set->heard);
    VEC_FREE(set->said);
    VEC_FREE(set->scratch);
    free(set);
}

// As a player does, it has run ahead of the change.
static void take(OfflineSet *set, Change *change) {
    int64_t frame = tempo_time_of(&set->transport.tempo, change->at).frame;
    transport_advance(&set->transport, rat_add(change->at, (Rat){1, 8}));
    size_t kept = 0;
    VEC_EACH (heard, set->heard)
        if (heard->origin < frame)
            set->heard.items[kept++] = *heard;
    set->heard.count = kept;
    transport_take_back(&set->transport, change->at, frame);
    transport_take(&set->transport, change, frame);
}

static bool perform(OfflineSet *set, const char *at, const char *line, const char *text) {
    char *copy = strdup(line), *rest = NULL;
    VEC(const char *) words = {0};
    for (char *word = strtok_r(copy, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        VEC_PUSH(words, word);
    Act act;
    Move move = {0};
    set->said.count = 0;
    terminal_capture(&set->said);
    bool done = act_parse(&act, words.items, words.count);
    text_add(&act.text, text);
    done = done && scene_prepare(&set->scene, &act, rat_parse(at, strlen(at)), &move);
    terminal_capture(NULL);
    if (done) {
        take(set, &move.change);
        scene_commit(&set->scene, &move);
    }
    move_free(&move);
    act_free(&act);
    VEC_FREE(words);
    free(copy);
    return done;
}

bool offline_act(OfflineSet *set, const char *at, const char *words) {
    return perform(set, at, words, "");
}

bool offline_edit(OfflineSet *set, const char *at, const char *text) {
    return perform(set, at, "eval", text);
}

const char *offline_heard(OfflineSet *set, const char *voice, double from, double to) {
    transport_advance(&set->transport, rat_make(llround(to * TEMPO_GRID), TEMPO_GRID));
    uint32_t wanted = key_set_find(&set->voices, voice, strlen(voice));
    set->scratch.count = 0;
    VEC_EACH (heard, set->heard)
        if (heard->voice == wanted && heard->cycle >= from && heard->cycle < to)
            text_format(&set->scratch, "%s%g:%s", set->scratch.count > 0 ? " " : "", heard->cycle,
                        heard->what);
    return text_string(&set->scratch);
}

SubnetFate offline_fate(const OfflineSet *set, const char *place) {
    const NetPlan *net = &set->scene.handover->nets[0];
    return net->plans[net->subnets.of_place[net_find_place(net->subnets.whole, place)].subnet].fate;
}
