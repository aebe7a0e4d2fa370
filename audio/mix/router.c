#include "audio/mix/router.h"

// A channel is not given to another voice until so long after its last note, for the effects'
// tails.
enum { CHANNEL_REST_FRAMES = 1 << 16 };

static size_t find_strip(const Router *router, uint32_t voice) {
    size_t strip = 0;
    while (strip < router->strip_count && router->strips[strip].voice != voice)
        strip++;
    return strip;
}

// A channel that is new, or else the one that has been silent longest. 0 if all are busy.
static uint8_t take_channel(Router *router, uint8_t *owner, int64_t frame) {
    size_t chosen = 0;
    for (size_t i = 0; i < DESK_CHANNELS; i++)
        if (router->channels[i].busy_until < router->channels[chosen].busy_until)
            chosen = i;
    if (router->channels[chosen].busy_until > frame)
        return 0;
    if (router->channels[chosen].owner)
        *router->channels[chosen].owner = 0;
    router->channels[chosen].owner = owner;
    return (uint8_t)(ORBITS + chosen);
}

static int bus_for(Router *router, size_t strip, int orbit, int64_t frame, int64_t until) {
    uint8_t *bus = &router->strips[strip].buses[orbit];
    if (*bus == 0)
        *bus = take_channel(router, bus, frame);
    if (*bus == 0)
        return orbit;
    int64_t *busy_until = &router->channels[*bus - ORBITS].busy_until;
    *busy_until = MAX_OF(*busy_until, until + CHANNEL_REST_FRAMES);
    return *bus;
}

static void route_note(Router *router, Cue *cue) {
    Note *note = &cue->note;
    int64_t until = cue->frame + (int64_t)note->length;
    int64_t *sounds_until = &router->voices[cue->voice % VOICE_RECORDS].sounds_until;
    *sounds_until = MAX_OF(*sounds_until, until);
    router->voices[cue->voice % VOICE_RECORDS].orbits |= 1U << note->orbit;
    size_t strip = find_strip(router, cue->voice);
    if (strip < router->strip_count)
        note->bus = bus_for(router, strip, note->orbit, cue->frame, until);
}

// The sequencer repeats every strip's settings often, so the one longest unset is an old piece's.
static size_t take_strip(Router *router) {
    if (router->strip_count < VOICE_STRIPS)
        return router->strip_count++;
    size_t oldest = 0;
    for (size_t i = 0; i < VOICE_STRIPS; i++)
        if (router->strips[i].last_cue < router->strips[oldest].last_cue)
            oldest = i;
    for (uint8_t *bus = router->strips[oldest].buses; bus < router->strips[oldest].buses + ORBITS;
         *bus++ = 0)
        if (*bus != 0)
            router->channels[*bus - ORBITS].owner = NULL;
    return oldest;
}

static void route_change(Router *router, Cue *cue) {
    DeskCue *desk = &cue->desk;
    size_t strip = find_strip(router, cue->voice);
    desk->opens = strip == router->strip_count;
    if (desk->opens) {
        strip = take_strip(router);
        router->strips[strip].voice = cue->voice;
        unsigned orbits = router->voices[cue->voice % VOICE_RECORDS].orbits;
        int64_t until = router->voices[cue->voice % VOICE_RECORDS].sounds_until;
        desk->has_sounded = until > cue->frame;
        for (int orbit = 0; orbit < ORBITS; orbit++)
            desk->buses[orbit] = (uint8_t)(desk->has_sounded && (orbits >> orbit) & 1
                                               ? bus_for(router, strip, orbit, cue->frame, until)
                                               : orbit);
    }
    desk->strip = (uint8_t)strip;
    router->strips[strip].last_cue = cue->frame;
}

void router_route(Router *router, Cue *cue) {
    if (cue->kind == CUE_NOTE)
        route_note(router, cue);
    else if (cue->kind == CUE_DESK && cue->desk.change.target == MIX_VOICE)
        route_change(router, cue);
}

void router_move_note(void *cue, uint32_t voice, Note *note) {
    const Cue *opening = cue;
    if (voice == opening->voice)
        note->bus = opening->desk.buses[note->orbit];
}
