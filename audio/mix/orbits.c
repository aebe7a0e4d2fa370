#include "audio/mix/orbits.h"

#include "audio/effects/delay.h"
#include "audio/effects/reverb.h"
#include "audio/mix/ducker.h"

typedef struct {
    Delay *delay;
    Reverb *reverb;
    Ducker ducker;
} Orbit;

struct Orbits {
    const Kernels *kernels;
    Desk *desk;
    double rate;
    unsigned awake;      // a bit for each orbit that a note has used or ducked
    unsigned prefaulted; // likewise, but kept by the thread that sends cues
    Orbit each[ORBITS];
};

Orbits *orbits_new(const Kernels *kernels, Desk *desk, double rate) {
    Orbits *orbits = rows_allocate(1, sizeof(Orbits));
    orbits->kernels = kernels;
    orbits->desk = desk;
    orbits->rate = rate;
    for (size_t i = 0; i < ORBITS; i++) {
        orbits->each[i].delay = delay_create(rate);
        orbits->each[i].reverb = reverb_create(rate);
    }
    return orbits;
}

void orbits_prefault(Orbits *orbits, const Note *note) {
    unsigned fresh = (1U << note->orbit | 1U << note->duck.orbit) & ~orbits->prefaulted;
    orbits->prefaulted |= fresh;
    for (; fresh != 0; fresh &= fresh - 1) {
        delay_prefault(orbits->each[__builtin_ctz(fresh)].delay);
        reverb_prefault(orbits->each[__builtin_ctz(fresh)].reverb);
    }
}

void orbits_free(Orbits *orbits) {
    for (size_t i = 0; i < ORBITS; i++) {
        delay_free(orbits->each[i].delay);
        reverb_free(orbits->each[i].reverb);
    }
    rows_free(orbits);
}

void orbits_cue(Orbits *orbits, const Cue *cue, int64_t block_frame) {
    const Note *note = &cue->note;
    Orbit *orbit = &orbits->each[note->orbit];
    orbits->awake |= 1U << note->orbit | 1U << note->duck.orbit;
    if (note->sets_delay)
        delay_set(orbit->delay, note->delay_seconds, note->delay_feedback);
    if (note->sets_room)
        reverb_set_size(orbit->reverb, note->room_size);
    if (note->duck.depth > 0)
        ducker_start(&orbits->each[note->duck.orbit].ducker, note->duck, cue->frame, block_frame,
                     orbits->rate);
}

static bool mix_orbit(Orbits *orbits, int index, Buses shares[SHARES], int64_t frame, Row out[2]) {
    static const Row silence[2];
    const Kernels *kernels = orbits->kernels;
    Orbit *orbit = &orbits->each[index];
    const Row *duck = ducker_gain(&orbit->ducker, frame);
    Row *sound = buses_gather(kernels, shares, bus_index(index, BUS_DIRECT));
    const Row *delay = buses_gather(kernels, shares, bus_index(index, BUS_DELAY));
    const Row *room = buses_gather(kernels, shares, bus_index(index, BUS_ROOM));
    bool ringing =
        delay || room || delay_is_ringing(orbit->delay) || reverb_is_ringing(orbit->reverb);
    delay = delay || delay_is_idle(orbit->delay) ? delay : silence;
    room = room || reverb_is_idle(orbit->reverb) ? room : silence;
    bool has_strip = desk_has_orbit(orbits->desk, index);
    if (!sound && !delay && !room && !has_strip)
        return false;
    Row only_effects[2];
    if (!sound)
        sound = memset(only_effects, 0, sizeof only_effects);
    float *const sides[2] = {sound[0].at, sound[1].at};
    if (delay)
        delay_process(orbit->delay, (const float *[]){delay[0].at, delay[1].at}, sides,
                      BLOCK_FRAMES);
    if (room)
        reverb_process(orbit->reverb, (const float *[]){room[0].at, room[1].at}, sides,
                       BLOCK_FRAMES, frame);
    for (size_t side = 0; side < 2 && duck; side++)
        kernels->multiply(&sound[side], duck);
    if (has_strip)
        desk_run_orbit(orbits->desk, index, sound);
    sides_add(kernels, out, sound);
    return ringing;
}

bool orbits_mix(Orbits *orbits, Buses shares[SHARES], int64_t block_frame, Row (*out)[2],
                size_t pairs) {
    bool ringing = false;
    for (unsigned awake = orbits->awake; awake != 0; awake &= awake - 1) {
        int orbit = __builtin_ctz(awake);
        ringing |= mix_orbit(orbits, orbit, shares, block_frame, out[(size_t)orbit % pairs]);
    }
    return ringing;
}
