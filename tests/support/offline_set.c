#include "support/offline_set.h"

#include "live/command_parser.h"
#include "support/unit.h"

#include <math.h>
#include <stdio.h>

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
    if (!source_compile(&source, NULL, &set->said))
        fail_msg("%s", text_string(&set->said));
    Version *version = version_from(&source);
    set_state_open(&set->state, version, &set->options);
    transport_open(&set->transport, version, OFFLINE_RATE, 0, RAT_INVALID, &set->voices,
                   (OnsetSink){.context = set, .onset = hear});
    version_release(version);
    return set;
}

void offline_close(OfflineSet *set) {
    transport_close(&set->transport);
    set_state_close(&set->state);
    key_set_free(&set->voices);
    VEC_FREE(set->heard);
    VEC_FREE(set->said);
    VEC_FREE(set->scratch);
    free(set);
}

// As a player does, it has run ahead of the change.
static void take(OfflineSet *set, TransportChange *change) {
    transport_advance(&set->transport, rat_add(change->at, (Rat){1, 8}));
    int64_t frame = tempo_time_of(&set->transport.tempo, change->at).frame;
    size_t kept = 0;
    VEC_EACH (heard, set->heard)
        if (heard->origin < frame)
            set->heard.items[kept++] = *heard;
    set->heard.count = kept;
    transport_take_back(&set->transport, change->at, frame);
    transport_take(&set->transport, change, frame);
}

bool offline_send(OfflineSet *set, const char *at, const char *line, const char *text) {
    char *copy = strdup(line), *rest = NULL;
    VEC(const char *) words = {0};
    for (char *word = strtok_r(copy, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        VEC_PUSH(words, word);
    LiveCommand command;
    SetUpdate update = {0};
    set->said.count = 0;
    bool done = command_parse(&command, words.items, words.count, &set->said);
    text_add(&command.text, text);
    done = done &&
           set_state_prepare(&set->state, &command, rat_parse(at, strlen(at)), &update, &set->said);
    if (done) {
        take(set, &update.change);
        set_state_commit(&set->state, &update);
    }
    set_update_free(&update);
    command_free(&command);
    VEC_FREE(words);
    free(copy);
    return done;
}

bool offline_act(OfflineSet *set, const char *at, const char *words) {
    return offline_send(set, at, words, "");
}

bool offline_edit(OfflineSet *set, const char *at, const char *text) {
    return offline_send(set, at, "eval", text);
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
    const NetPlan *net = &set->state.handover->nets[0];
    return net->plans[net->subnets.of_place[net_find_place(net->subnets.whole, place)].subnet].fate;
}
