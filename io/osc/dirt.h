// Events as SuperDirt takes them, and the handshake that finds out whether it is there.
#pragma once
#include "audio/schedule/onset.h"
#include "io/osc/osc_link.h"

#define DIRT_DEFAULT_PORT "57120"
// What a pitch with no `s` plays on there.
#define DIRT_PITCHED_SOUND "superpiano"

#define DIRT_PLAY_PATH "/dirt/play"

// The caller owns both. The first is NULL if the event names no sound; the second is the event just
// as it is, for a receiver that is not SuperDirt.
lo_message dirt_message(const Onset *onset);
lo_message plain_message(const Onset *onset);

// All zeros is a handshake not yet begun.
typedef struct {
    int asked;
    double asked_at;
    bool answered;
} Handshake;

typedef enum { HANDSHAKE_NO_NEWS, HANDSHAKE_UNANSWERED, HANDSHAKE_ANSWERED_LATE } HandshakeNews;

// Call it often. It asks until it is answered, and gives each piece of news once.
HandshakeNews dirt_handshake(OscLink *link, Handshake *handshake, double now);
