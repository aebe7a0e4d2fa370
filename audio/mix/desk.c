#include "audio/mix/desk.h"

#include "audio/desk/strip.h"
#include "audio/effects/send.h"
#include "audio/mix/router.h"

enum {
    // Orbits' strips come first, by their numbers, and channels' memories have their buses'.
    MASTER = ORBITS + DESK_CHANNELS,
    PATHS,
    STRIPS = ORBITS + 1 + VOICE_STRIPS,
    MASTER_STRIP = ORBITS,
    FIRST_VOICE_STRIP,
};

typedef struct {
    Strip strip;
    uint32_t voice, key;
    bool has_sounded;
    Row key_sides[2];
} DeskStrip;

// A bus's way through a strip. Only a channel has sends.
typedef struct {
    DeskStrip *strip; // NULL for a channel that is not in use
    int orbit;
    StripMemory memories[BUS_KINDS];
    bool used[BUS_KINDS]; // it has had notes
} DeskPath;

// Nothing in it is touched until the first change.
typedef struct {
    DeskStrip strips[STRIPS];
    DeskPath paths[PATHS];
} DeskState;

struct Desk {
    const Kernels *kernels;
    double rate;
    const Desk *leader;
    unsigned sounded;   // a bit for each orbit that has had a note
    size_t strip_count; // 0 until the first change
    int64_t frame;
    bool sounding;
    DeskState *state;
    char *memory;
    size_t memory_size; // of one StripMemory
    EffectGains *gains; // for each path, in a ring of blocks
    size_t gain_count, gain_blocks;
};

Desk *desk_new(const Kernels *kernels, double rate, const Desk *leader, size_t lead_blocks) {
    Desk *desk = NEW(Desk, 1);
    *desk = (Desk){.kernels = kernels,
                   .rate = rate,
                   .leader = leader,
                   .state = rows_allocate(1, sizeof(DeskState)),
                   .memory_size = strip_memory_size(rate),
                   .gain_count = strip_gain_count(),
                   .gain_blocks = lead_blocks + 1};
    desk->memory = rows_allocate((size_t)PATHS * BUS_KINDS, desk->memory_size);
    if (!leader)
        desk->gains = NEW(EffectGains, desk->gain_blocks * PATHS * desk->gain_count);
    return desk;
}

void desk_free(Desk *desk) {
    rows_free(desk->state);
    rows_free(desk->memory);
    free(desk->gains);
    free(desk);
}

void desk_prefault(Desk *desk) {
    assert(!desk->leader && desk->gain_blocks == 1);
    memory_prefault(desk->state, sizeof *desk->state);
    memory_prefault(desk->memory, (size_t)PATHS * BUS_KINDS * desk->memory_size);
    memory_prefault(desk->gains, PATHS * desk->gain_count * sizeof *desk->gains);
}

static void connect_path(Desk *desk, size_t index, DeskStrip *strip, int orbit) {
    DeskPath *path = &desk->state->paths[index];
    if (path->strip == strip && path->orbit == orbit)
        return;
    *path = (DeskPath){.strip = strip, .orbit = orbit};
    for (size_t kind = 0; kind < BUS_KINDS; kind++)
        path->memories[kind].memory = desk->memory + (index * BUS_KINDS + kind) * desk->memory_size;
}

static DeskStrip *open_strip(Desk *desk, const Cue *cue) {
    size_t index = FIRST_VOICE_STRIP + (size_t)cue->desk.strip;
    DeskStrip *strip = &desk->state->strips[index];
    if (!cue->desk.opens)
        return strip;
    desk->strip_count = MAX_OF(desk->strip_count, index + 1);
    *strip = (DeskStrip){.voice = cue->voice, .has_sounded = cue->desk.has_sounded};
    for (int orbit = 0; orbit < ORBITS; orbit++)
        if (cue->desk.buses[orbit] >= ORBITS)
            connect_path(desk, cue->desk.buses[orbit], strip, orbit);
    return strip;
}

static void take_change(Desk *desk, const Cue *cue) {
    const DeskChange *change = &cue->desk.change;
    desk->strip_count = MAX_OF(desk->strip_count, FIRST_VOICE_STRIP);
    DeskStrip *strip;
    if (change->target == MIX_VOICE) {
        strip = open_strip(desk, cue);
    } else {
        bool is_master = change->target == MIX_MASTER;
        assert(is_master || change->index < ORBITS);
        strip = &desk->state->strips[is_master ? MASTER_STRIP : change->index];
        strip->has_sounded = is_master ? desk->sounded != 0 : (desk->sounded >> change->index) & 1;
        connect_path(desk, is_master ? MASTER : change->index, strip, 0);
    }
    strip_set(&strip->strip, &change->settings, !strip->has_sounded);
    strip->key = change->key;
}

static void take_note(Desk *desk, const Cue *cue) {
    desk->sounded |= 1U << cue->note.orbit;
    for (size_t i = FIRST_VOICE_STRIP; cue->note.bus >= ORBITS && i < desk->strip_count; i++) {
        DeskStrip *strip = &desk->state->strips[i];
        if (strip->voice != cue->voice)
            continue;
        strip->has_sounded = true;
        connect_path(desk, (size_t)cue->note.bus, strip, cue->note.orbit);
    }
}

void desk_cue(Desk *desk, const Cue *cue) {
    if (cue->kind == CUE_NOTE)
        take_note(desk, cue);
    else if (cue->kind == CUE_DESK)
        take_change(desk, cue);
}

static bool is_audible(const Row sides[2]) {
    for (size_t n = 0; n < BLOCK_FRAMES; n++)
        if (fabsf(sides[0].at[n]) + fabsf(sides[1].at[n]) > SEND_SILENCE)
            return true;
    return false;
}

static void run_path(Desk *desk, size_t index, BusKind kind, Row sides[2]) {
    DeskPath *path = &desk->state->paths[index];
    const Desk *leader = desk->leader ? desk->leader : desk;
    size_t block = (size_t)(desk->frame / BLOCK_FRAMES) % leader->gain_blocks;
    assert(leader->frame >= desk->frame &&
           leader->frame < desk->frame + (int64_t)leader->gain_blocks * BLOCK_FRAMES);
    strip_run(&path->strip->strip, &path->memories[kind],
              (EffectBlock){
                  .rate = desk->rate,
                  .frame = desk->frame,
                  .key = path->strip->key == NO_VOICE ? NULL : path->strip->key_sides,
                  .gains = leader->gains + (index * leader->gain_blocks + block) * desk->gain_count,
                  .leads = !desk->leader && kind == BUS_DIRECT,
              },
              sides);
    desk->sounding = desk->sounding || (path->strip->strip.running != 0 && is_audible(sides));
}

// A side chain hears its voice ahead of that voice's own effects, so a faded-out kick still pumps.
static void gather_key(Desk *desk, DeskStrip *strip, Buses shares[SHARES]) {
    memset(strip->key_sides, 0, sizeof strip->key_sides);
    for (int bus = ORBITS; bus < MASTER; bus++) {
        const DeskStrip *source = desk->state->paths[bus].strip;
        const Row *sides = source && source->voice == strip->key
                               ? buses_gather(desk->kernels, shares, bus_index(bus, BUS_DIRECT))
                               : NULL;
        if (sides)
            sides_add(desk->kernels, strip->key_sides, sides);
    }
}

static void run_channel(Desk *desk, int bus, Buses shares[SHARES]) {
    DeskPath *path = &desk->state->paths[bus];
    for (BusKind kind = BUS_DIRECT; kind < BUS_KINDS; kind++) {
        Row silence[2], *sides = buses_gather(desk->kernels, shares, bus_index(bus, kind));
        bool has_notes = sides != NULL;
        path->used[kind] |= has_notes;
        // The leader's direct sound is always run, since the gains come from it.
        if (!path->used[kind] && (kind != BUS_DIRECT || desk->leader))
            continue;
        sides = has_notes ? sides : memset(silence, 0, sizeof silence);
        run_path(desk, (size_t)bus, kind, sides);
        if (!has_notes && !is_audible(sides))
            continue;
        size_t into = bus_index(path->orbit, kind);
        if (bus_claim(shares, into))
            sides_add(desk->kernels, shares->sides[into], sides);
        else
            memcpy(shares->sides[into], sides, sizeof silence);
    }
}

void desk_run_voices(Desk *desk, Buses shares[SHARES], int64_t frame) {
    desk->frame = frame;
    desk->sounding = false;
    if (desk->strip_count == 0)
        return;
    for (DeskStrip *strip = desk->state->strips; strip < desk->state->strips + desk->strip_count;
         strip++) {
        strip_advance(&strip->strip);
        if (strip->strip.running != 0 && strip->key != NO_VOICE && !desk->leader)
            gather_key(desk, strip, shares);
    }
    for (int bus = ORBITS; bus < MASTER; bus++)
        if (desk->state->paths[bus].strip)
            run_channel(desk, bus, shares);
}

bool desk_has_orbit(const Desk *desk, int orbit) {
    return desk->strip_count > 0 && desk->state->paths[orbit].strip;
}

void desk_run_orbit(Desk *desk, int orbit, Row sides[2]) {
    assert(desk_has_orbit(desk, orbit));
    run_path(desk, (size_t)orbit, BUS_DIRECT, sides);
}

bool desk_run_master(Desk *desk, Row sides[2]) {
    if (desk->strip_count > 0 && desk->state->paths[MASTER].strip && !desk->leader)
        run_path(desk, MASTER, BUS_DIRECT, sides);
    return desk->sounding;
}
