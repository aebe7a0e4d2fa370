// A live set with no clock: a state and a transport, driven by hand, and the events that come out.
#pragma once
#include "live/set_state.h"

enum { OFFLINE_RATE = 48000 };

typedef struct {
    int64_t frame, origin;
    double cycle;
    char what[24]; // the sound, or else the midinote
    uint32_t voice;
} Heard;

typedef struct {
    SourceOptions options;
    SetState state;
    Transport transport;
    KeySet voices;
    VEC(Heard) heard;
    Text said, scratch;
} OfflineSet;

OfflineSet *offline_open(const char *text);
void offline_close(OfflineSet *set);

// `words` are separated by spaces. All return whether it was done; `said` has any complaint.
bool offline_send(OfflineSet *set, const char *at, const char *words, const char *text);
bool offline_act(OfflineSet *set, const char *at, const char *words);
bool offline_edit(OfflineSet *set, const char *at, const char *text);

// A voice's events from one cycle to another, as "0:bd 0.5:sd". It plays on as far as that needs.
const char *offline_heard(OfflineSet *set, const char *voice, double from, double to);
// What became of the subnet that holds this place of the first net, at the last edit.
SubnetFate offline_fate(const OfflineSet *set, const char *place);

// For a test with a `set`.
#define HEARD(voice, from, to, expected)                                                           \
    assert_string_equal(offline_heard(set, voice, from, to), expected)
#define REFUSED(at, words, reason)                                                                 \
    do {                                                                                           \
        assert_false(offline_act(set, at, words));                                                 \
        assert_non_null(strstr(text_string(&set->said), reason));                                  \
    } while (0)
