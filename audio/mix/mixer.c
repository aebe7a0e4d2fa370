#include "audio/mix/mixer.h"

#include "audio/effects/limiter.h"
#include "audio/mix/bus_repeater.h"
#include "audio/mix/cue_queue.h"
#include "audio/mix/orbits.h"
#include "audio/mix/parallel.h"
#include "audio/mix/router.h"

#include <assert.h>
#include <math.h>

enum {
    // Threads meet this seldom, so that starting them is a small part of the work.
    THREADED_BLOCKS = 64,
    // With fewer notes than this, one thread is quicker.
    THREADED_NOTES_MIN = 24,
    // A block that is made ahead of time is made in this many parts.
    BLOCK_PARTS = 8,
};

struct Mixer {
    MixerSettings settings;
    CueQueue queue;
    size_t slots_prefaulted; // of the queue; kept by the thread that sends cues
    bool desk_prefaulted;    // likewise
    NotePool *pools[SHARES]; // one for each thread
    size_t pool_count;
    BusRepeater repeater;
    Router router;
    Desk *desk;
    Orbits *orbits;
    size_t pairs;
    Limiter *limiters[ORBITS]; // for each pair, or none

    // The blocks being made, and their cues.
    size_t block_count;
    Buses (*shares)[SHARES];
    const Cue **due;
    size_t due_count;
    size_t parts_done; // of the next block, by mixer_work_ahead

    float (*made)[2]; // each frame's pairs
    size_t made_count, pulled_count;
    size_t frames_to_skip;

    int64_t fade_start, fade_frames;
    int64_t effects_end, onsets_end;
    MixerStatus status;
};

Mixer *mixer_new(MixerSettings settings) {
    Mixer *mixer = NEW(Mixer, 1);
    mixer->settings = settings;
    mixer->repeater.period = settings.repeat_frames;
    mixer->queue = cue_queue_new(settings.cue_capacity);
    mixer->due = NEW(const Cue *, settings.cue_capacity);
    size_t threads = mixer->pool_count = settings.threads >= SHARES ? SHARES
                                         : settings.threads >= 2    ? 2
                                                                    : 1;
    for (size_t thread = 0; thread < threads; thread++) {
        unsigned mask = 0;
        for (size_t share = thread; share < SHARES; share += threads)
            mask |= 1U << share;
        mixer->pools[thread] = note_pool_new(settings.kernels, settings.rate, settings.voice, mask);
    }
    assert(settings.channels % 2 == 0 && settings.channels <= CHANNELS_MAX);
    mixer->pairs = MAX_OF(settings.channels / 2, 1);
    for (size_t pair = 0; pair < mixer->pairs && settings.limited; pair++) {
        mixer->limiters[pair] = limiter_create(settings.rate);
        mixer->frames_to_skip = limiter_latency(mixer->limiters[pair]);
    }
    size_t lead = settings.lead_frames > 0 ? settings.lead_frames + mixer_reach(mixer) : 0;
    mixer->desk =
        desk_new(settings.kernels, settings.rate, settings.leader ? settings.leader->desk : NULL,
                 (lead + BLOCK_FRAMES - 1) / BLOCK_FRAMES);
    mixer->orbits = orbits_new(settings.kernels, mixer->desk, settings.rate);
    size_t blocks = threads > 1 ? THREADED_BLOCKS : 1;
    mixer->shares = rows_allocate(blocks, sizeof *mixer->shares);
    mixer->made = memory_zeroed(blocks * BLOCK_FRAMES * mixer->pairs, sizeof *mixer->made);
    return mixer;
}

void mixer_prefault(Mixer *mixer) {
    size_t capacity = mixer->settings.cue_capacity;
    assert(mixer->pool_count == 1);
    memory_prefault(mixer->queue.order, capacity * sizeof *mixer->queue.order);
    memory_prefault(mixer->due, capacity * sizeof(const Cue *));
    memory_prefault(mixer->made, BLOCK_FRAMES * mixer->pairs * sizeof *mixer->made);
    memory_prefault(&mixer->router, sizeof mixer->router);
    for (Buses *share = *mixer->shares; share < *mixer->shares + SHARES; share++)
        memory_prefault(share,
                        (size_t)((char *)share->sides[bus_index(ORBITS, 0)] - (char *)share));
    note_pool_prefault(mixer->pools[0]);
}

void mixer_prefault_for(Mixer *mixer, const Cue *cue, size_t waiting) {
    while (mixer->slots_prefaulted < MIN_OF(waiting, mixer->queue.capacity))
        memory_prefault(&mixer->queue.slots[mixer->slots_prefaulted++], sizeof(WaitingCue));
    if (cue->kind == CUE_NOTE)
        orbits_prefault(mixer->orbits, &cue->note);
    if (cue->kind != CUE_DESK || mixer->desk_prefaulted)
        return;
    mixer->desk_prefaulted = true;
    desk_prefault(mixer->desk);
    for (Buses *share = *mixer->shares; share < *mixer->shares + SHARES; share++)
        memory_prefault(share->sides[bus_index(ORBITS, 0)],
                        sizeof share->sides[0] * DESK_CHANNELS * BUS_KINDS);
}

void mixer_free(Mixer *mixer) {
    for (size_t i = 0; i < mixer->pool_count; i++)
        note_pool_free(mixer->pools[i]);
    bus_repeater_free(&mixer->repeater);
    orbits_free(mixer->orbits);
    desk_free(mixer->desk);
    for (size_t pair = 0; pair < mixer->pairs && mixer->settings.limited; pair++)
        limiter_free(mixer->limiters[pair]);
    cue_queue_free(&mixer->queue);
    rows_free(mixer->shares);
    free(mixer->due);
    free(mixer->made);
    free(mixer);
}

void mixer_make_room(Mixer *mixer, size_t most) {
    size_t capacity = MIN_OF(2 * mixer->queue.capacity, most);
    if (mixer->queue.count < mixer->queue.capacity || capacity <= mixer->queue.capacity)
        return;
    cue_queue_grow(&mixer->queue, capacity);
    mixer->due = memory_resized(mixer->due, capacity, sizeof(const Cue *));
}

static int64_t first_open_frame(const Mixer *mixer) {
    return mixer->status.next_frame + (mixer->parts_done > 0 ? BLOCK_FRAMES : 0);
}

bool mixer_add(Mixer *mixer, const Cue *cue) {
    if (cue->kind == CUE_HUSH || cue->kind == CUE_RETRACT || cue->kind == CUE_FADE_OUT)
        mixer->onsets_end = cue_queue_cancel(&mixer->queue, cue);
    if (cue->kind == CUE_RETRACT)
        return true;
    if (cue->kind == CUE_NOTE && cue->frame < first_open_frame(mixer)) {
        mixer->status.late++;
        return true;
    }
    if (cue->kind == CUE_NOTE)
        mixer->onsets_end = MAX_OF(mixer->onsets_end, cue->frame + 1);
    bool added = cue_queue_add(&mixer->queue, cue);
    mixer->status.dropped += !added;
    return added;
}

static int64_t block_frame(const Mixer *mixer, size_t block) {
    return mixer->status.next_frame + (int64_t)block * BLOCK_FRAMES;
}

static void take_due_cues(Mixer *mixer) {
    int64_t now = block_frame(mixer, 0), end = block_frame(mixer, mixer->block_count);
    mixer->due_count = 0;
    for (Cue *cue; (cue = cue_queue_take(&mixer->queue, end));) {
        cue->frame = MAX_OF(cue->frame, now);
        router_route(&mixer->router, cue);
        mixer->due[mixer->due_count++] = cue;
    }
}

// The next of the due cues, if it is in that block.
static const Cue *next_due(const Mixer *mixer, size_t *taken, size_t block) {
    bool in_block =
        *taken < mixer->due_count && mixer->due[*taken]->frame < block_frame(mixer, block + 1);
    return in_block ? mixer->due[(*taken)++] : NULL;
}

static void cue_pool(NotePool *pool, const Cue *cue) {
    if (cue->kind != CUE_DESK)
        note_pool_cue(pool, cue);
    else if (cue->desk.opens)
        note_pool_visit(pool, router_move_note, (void *)cue);
}

static void render_notes(void *context, size_t thread) {
    const Mixer *mixer = context;
    uint64_t former = denormals_flush();
    size_t taken = 0;
    for (size_t block = 0; block < mixer->block_count; block++) {
        for (const Cue *cue; (cue = next_due(mixer, &taken, block));)
            cue_pool(mixer->pools[thread], cue);
        note_pool_render_parts(mixer->pools[thread], block_frame(mixer, block),
                               mixer->shares[block], 0, 1, 1);
    }
    denormals_restore(former);
}

static void fade_out(const Mixer *mixer, int64_t frame, Row out[2]) {
    for (int n = 0; n < BLOCK_FRAMES; n++) {
        double done = (double)(frame + n - mixer->fade_start) / (double)mixer->fade_frames;
        float gain = (float)(0.5 + 0.5 * cos(M_PI * fmax(0, fmin(done, 1))));
        out[0].at[n] *= gain;
        out[1].at[n] *= gain;
    }
}

static inline void interleave(float (*restrict frames)[2], const Row *restrict sides,
                              size_t pairs) {
    for (size_t n = 0; n < BLOCK_FRAMES; n++) {
        frames[n * pairs][0] = sides[0].at[n];
        frames[n * pairs][1] = sides[1].at[n];
    }
}

static void cue_effects(Mixer *mixer, size_t block, size_t *taken) {
    int64_t frame = block_frame(mixer, block);
    for (const Cue *cue; (cue = next_due(mixer, taken, block));) {
        desk_cue(mixer->desk, cue);
        if (cue->kind == CUE_NOTE)
            orbits_cue(mixer->orbits, cue, frame);
        if (cue->kind == CUE_FADE_OUT && mixer->fade_frames == 0) {
            mixer->fade_start = cue->frame;
            mixer->fade_frames = MAX_OF(cue->fade_frames, 1);
        }
    }
}

static void finish_block(Mixer *mixer, size_t block) {
    int64_t frame = block_frame(mixer, block);
    if (mixer->repeater.period > 0)
        bus_repeater_process(&mixer->repeater, mixer->shares[block], frame);
    Row out[ORBITS][2];
    memset(out, 0, mixer->pairs * sizeof *out);
    desk_run_voices(mixer->desk, mixer->shares[block], frame);
    bool ringing = orbits_mix(mixer->orbits, mixer->shares[block], frame, out, mixer->pairs);
    if (desk_run_master(mixer->desk, out[0]) || ringing)
        mixer->effects_end = frame + BLOCK_FRAMES;
    for (size_t pair = 0; pair < mixer->pairs; pair++) {
        if (mixer->fade_frames > 0)
            fade_out(mixer, frame, out[pair]);
        if (mixer->limiters[pair])
            limiter_process(mixer->limiters[pair], (float *[]){out[pair][0].at, out[pair][1].at},
                            BLOCK_FRAMES);
        // Apart, so that the usual case is vectorised.
        if (mixer->pairs == 1)
            interleave(mixer->made + block * BLOCK_FRAMES, out[0], 1);
        else
            interleave(mixer->made + block * BLOCK_FRAMES * mixer->pairs + pair, out[pair],
                       mixer->pairs);
    }
}

// Renders the next block's notes up to that part.
static void make_parts(Mixer *mixer, size_t parts) {
    if (mixer->parts_done == 0 && parts > 0) {
        mixer->block_count = 1;
        take_due_cues(mixer);
        for (size_t i = 0; i < mixer->due_count; i++)
            cue_pool(mixer->pools[0], mixer->due[i]);
        // Now, because the cues last only until the next is added.
        cue_effects(mixer, 0, &(size_t){0});
    }
    if (parts > mixer->parts_done)
        note_pool_render_parts(mixer->pools[0], block_frame(mixer, 0), *mixer->shares,
                               mixer->parts_done, parts, BLOCK_PARTS);
    mixer->parts_done = MAX_OF(mixer->parts_done, parts);
}

void mixer_work_ahead(Mixer *mixer) {
    assert(mixer->pool_count == 1);
    uint64_t former = denormals_flush();
    make_parts(mixer, (mixer->pulled_count * BLOCK_PARTS + BLOCK_FRAMES - 1) / BLOCK_FRAMES);
    denormals_restore(former);
}

static void make_on_threads(Mixer *mixer) {
    bool threaded = note_pool_count(mixer->pools[0]) >= THREADED_NOTES_MIN;
    mixer->block_count = threaded ? THREADED_BLOCKS : 1;
    take_due_cues(mixer);
    if (threaded)
        parallel_for(mixer->pool_count, mixer->pool_count, render_notes, mixer);
    for (size_t i = 0; i < mixer->pool_count && !threaded; i++)
        render_notes(mixer, i);
    size_t taken = 0;
    for (size_t block = 0; block < mixer->block_count; block++) {
        cue_effects(mixer, block, &taken);
        finish_block(mixer, block);
    }
}

static void make_blocks(Mixer *mixer) {
    if (mixer->pool_count > 1) {
        make_on_threads(mixer);
    } else {
        make_parts(mixer, BLOCK_PARTS);
        finish_block(mixer, 0);
        mixer->parts_done = 0;
    }
    mixer->status.next_frame = block_frame(mixer, mixer->block_count);
    mixer->made_count = mixer->block_count * BLOCK_FRAMES;
    mixer->pulled_count = MIN_OF(mixer->frames_to_skip, mixer->made_count);
    mixer->frames_to_skip -= mixer->pulled_count;
}

void mixer_pull(Mixer *mixer, float *frames, size_t count) {
    uint64_t former = denormals_flush();
    while (count > 0) {
        if (mixer->pulled_count == mixer->made_count)
            make_blocks(mixer);
        size_t given = MIN_OF(count, mixer->made_count - mixer->pulled_count);
        memcpy(frames, mixer->made + mixer->pulled_count * mixer->pairs,
               given * mixer->pairs * sizeof *mixer->made);
        mixer->pulled_count += given;
        frames += 2 * mixer->pairs * given;
        count -= given;
    }
    denormals_restore(former);
}

size_t mixer_reach(const Mixer *mixer) {
    return (size_t)(mixer->pool_count > 1 ? THREADED_BLOCKS : 1) * BLOCK_FRAMES +
           (mixer->limiters[0] ? limiter_latency(mixer->limiters[0]) : 0);
}

MixerStatus mixer_status(const Mixer *mixer) {
    MixerStatus status = mixer->status;
    status.waiting = mixer->queue.count;
    status.notes = note_pool_count(mixer->pools[0]);
    bool busy = status.notes > 0 || mixer->onsets_end > status.next_frame ||
                (mixer->effects_end > 0 && mixer->effects_end == status.next_frame);
    status.silent_from =
        busy ? INT64_MAX : MAX_OF(mixer->effects_end, note_pool_last_end(mixer->pools[0]));
    if (mixer->fade_frames > 0)
        status.silent_from = MIN_OF(status.silent_from, mixer->fade_start + mixer->fade_frames);
    status.next_frame = first_open_frame(mixer);
    return status;
}
