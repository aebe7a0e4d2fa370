// Events as SuperDirt takes them, each in a bundle stamped with its onset.
#pragma once
#include "audio/outputs/osc_link.h"
#include "audio/schedule/onset.h"

#define DIRT_DEFAULT_PORT "57120"
// What a pitch with no `s` plays on there.
#define DIRT_PITCHED_SOUND "superpiano"

// To /dirt/play, unless it names no sound. `when` is in monotonic seconds.
void dirt_send(OscLink *link, const Onset *onset, double when);
// Just as it is, to the address in its `osc` control. False if that is not an OSC address.
bool dirt_send_addressed(OscLink *link, const Onset *onset, double when);

// All zeros is a handshake not yet begun.
typedef struct {
    int asked;
    double asked_at;
    bool answered;
} Handshake;

typedef enum { HANDSHAKE_NO_NEWS, HANDSHAKE_UNANSWERED, HANDSHAKE_ANSWERED_LATE } HandshakeNews;

// Call it often. It asks until it is answered, and gives each piece of news once.
HandshakeNews dirt_handshake(OscLink *link, Handshake *handshake, double now);
