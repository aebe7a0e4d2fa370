#include "audio/voices/note_pool.h"

#include "audio/voices/active_note.h"
#include "audio/voices/portamento.h"

#include <math.h>

// Notes that have given way fade out in the rest.
enum { ACTIVE_NOTES = NOTES_MAX + NOTES_MAX / 4 };

// Neighbours that add to the same buses are mixed faster.
enum { DEALT_TOGETHER = 8 };

#define CUT_SECONDS 0.002
#define GIVE_WAY_SECONDS 0.005
#define HUSH_SECONDS 0.02

struct NotePool {
    NoteBatch *batch;
    uint32_t voice;
    unsigned share_mask;
    uint32_t dealt;
    int64_t last_end;
    size_t count;
    Portamento portamento;
    ActiveNote
        *order[ACTIVE_NOTES]; // the first `count` are sounding, oldest first; the rest are spare
    ActiveNote *notes;
};

NotePool *note_pool_new(const Kernels *kernels, double rate, uint32_t voice, unsigned share_mask) {
    NotePool *pool = NEW(NotePool, 1);
    pool->batch = note_batch_new(kernels, rate);
    pool->voice = voice;
    pool->share_mask = share_mask;
    pool->notes = NEW(ActiveNote, ACTIVE_NOTES);
    for (size_t i = 0; i < ACTIVE_NOTES; i++)
        pool->order[i] = &pool->notes[i];
    return pool;
}

void note_pool_prefault(NotePool *pool) {
    memory_prefault(pool, sizeof *pool);
    memory_prefault(pool->batch, sizeof *pool->batch);
    memory_prefault(pool->notes, ACTIVE_NOTES * sizeof *pool->notes);
}

void note_pool_free(NotePool *pool) {
    free(pool->notes);
    rows_free(pool->batch);
    free(pool);
}

#define EACH_ACTIVE(active, pool)                                                                  \
    for (ActiveNote **slot = (pool)->order, *active;                                               \
         slot < (pool)->order + (pool)->count && (active = *slot); slot++)

// Notes that start together, as in a chord, do not cut one another.
static void cut_group(NotePool *pool, const Cue *cue) {
    const Note *note = &cue->note;
    EACH_ACTIVE (active, pool) {
        if (abs(active->note.cut) == abs(note->cut) && active->note.orbit == note->orbit &&
            active->start < cue->frame && (note->cut > 0 || active->note.sample == note->sample))
            active_note_stop(active, cue->frame, CUT_SECONDS * pool->batch->rate);
    }
}

static bool holds_a_place(const ActiveNote *active, int64_t frame) {
    return !active_note_is_stopping(active) && active->end > frame;
}

// The voice of the piece that holds over half the places, if one does, by a majority vote.
static uint32_t greedy_voice(NotePool *pool, int64_t frame, size_t *places_held) {
    uint32_t leader = EVERY_VOICE;
    size_t lead = 0, votes = 0;
    EACH_ACTIVE (active, pool) {
        if (!holds_a_place(active, frame))
            continue;
        ++*places_held;
        leader = lead == 0 ? active->voice : leader;
        lead = active->voice == leader ? lead + 1 : lead - 1;
    }
    EACH_ACTIVE (active, pool)
        votes += holds_a_place(active, frame) && active->voice == leader;
    return votes > NOTES_MAX / 2 ? leader : EVERY_VOICE;
}

static double audibility(const Note *note, const Tone *tone, int64_t age) {
    return fabsf(tone->of[TONE_LEVEL]) * amplitude_remaining(note, (double)age);
}

// Fades out the least audible note; false if that is the new one. A voice that has run away gives
// up its own notes, so that the others play on.
static bool make_room(NotePool *pool, const Cue *cue) {
    size_t places_held = 0;
    uint32_t greedy = greedy_voice(pool, cue->frame, &places_held);
    if (places_held < NOTES_MAX)
        return true;
    bool may_lose = greedy == EVERY_VOICE || greedy == cue->voice;
    double least = may_lose ? audibility(&cue->note, &cue->note.tone, 0) : INFINITY;
    ActiveNote *quietest = NULL;
    EACH_ACTIVE (active, pool) {
        if (!holds_a_place(active, cue->frame) ||
            (greedy != EVERY_VOICE && active->voice != greedy))
            continue;
        double heard = audibility(&active->note, &active->next_tone, cue->frame - active->start);
        if (heard < least || (heard == least && !quietest)) {
            least = heard;
            quietest = active;
        }
    }
    if (quietest)
        active_note_stop(quietest, cue->frame, GIVE_WAY_SECONDS * pool->batch->rate);
    return quietest != NULL;
}

// In a flood even the places for fading fill up, and the note nearest its end is dropped.
static void drop_nearest_end(NotePool *pool) {
    ActiveNote **nearest = pool->order, **last = &pool->order[--pool->count];
    for (ActiveNote **slot = nearest; slot <= last; slot++)
        nearest = (*slot)->end < (*nearest)->end ? slot : nearest;
    ActiveNote *dropped = *nearest;
    memmove(nearest, nearest + 1, (size_t)(last - nearest) * sizeof(ActiveNote *));
    *last = dropped;
}

// A mono note is tied to one of its voice that is still held, or else cuts off those that sound.
// Returns true if it is tied. Otherwise `from` becomes where it slides from, if it does.
static bool take_over(NotePool *pool, const Cue *cue, float *from) {
    bool slides = false;
    for (int cutting = 0; cutting < 2; cutting++) {
        EACH_ACTIVE (active, pool) {
            if (active->voice != cue->voice || !active->note.mono ||
                active->last_onset >= cue->frame)
                continue;
            bool held = active_note_is_held(active, cue->frame);
            slides |= held;
            if (cutting) {
                active_note_stop(active, cue->frame, CUT_SECONDS * pool->batch->rate);
            } else if (held && !cue->silent && active_note_tie(active, &cue->note, cue->frame)) {
                active->id = cue->id;
                return true;
            }
        }
    }
    if (!slides)
        *from = cue->note.pitch.base;
    return false;
}

static void start_note(NotePool *pool, const Cue *cue) {
    const PitchSettings *pitch = &cue->note.pitch;
    float from = portamento_step(&pool->portamento, cue->voice, cue->frame, pitch->base);
    if (cue->note.mono && take_over(pool, cue, &from))
        return;
    if (cue->note.cut != 0)
        cut_group(pool, cue);
    if (cue->silent || (pool->count >= NOTES_MAX && !make_room(pool, cue)))
        return;
    if (pool->count == ACTIVE_NOTES)
        drop_nearest_end(pool);
    ActiveNote *active = pool->order[pool->count++];
    active_note_start(active, &cue->note, cue->frame);
    if (pitch->glide > 0)
        active->slide = (Slide){0, from - pitch->base, pitch->glide};
    active->id = cue->id;
    active->voice = cue->voice;
    active->share = pool->dealt++ / DEALT_TOGETHER % SHARES;
}

void note_pool_cue(NotePool *pool, const Cue *cue) {
    if (cue->kind == CUE_NOTE) {
        start_note(pool, cue);
        return;
    }
    EACH_ACTIVE (active, pool) {
        if (cue->kind == CUE_HUSH)
            active_note_stop(active, cue->frame, HUSH_SECONDS * pool->batch->rate);
        else if (cue->kind == CUE_GLIDE && active->id == cue->id)
            active_note_glide(active, &cue->tone);
    }
}

static bool renders(const NotePool *pool, const ActiveNote *active) {
    return ((pool->share_mask >> active->share) & 1) &&
           (pool->voice == EVERY_VOICE || pool->voice == active->voice);
}

static void retire(NotePool *pool, int64_t frame) {
    ActiveNote **kept = pool->order;
    EACH_ACTIVE (active, pool) {
        if (active->end > frame) {
            *slot = *kept;
            *kept++ = active;
        } else {
            pool->last_end = MAX_OF(pool->last_end, active->end);
        }
    }
    pool->count = (size_t)(kept - pool->order);
}

// Parts end on whole vectors of filters.
static size_t part_start(const NotePool *pool, size_t part, size_t parts) {
    size_t start =
        (pool->count * part / parts + DEALT_TOGETHER - 1) / DEALT_TOGETHER * DEALT_TOGETHER;
    return MIN_OF(start, pool->count);
}

void note_pool_render_parts(NotePool *pool, int64_t frame, Buses shares[SHARES], size_t first,
                            size_t end, size_t parts) {
    for (size_t share = 0; share < SHARES && first == 0; share++)
        if ((pool->share_mask >> share) & 1)
            memset(shares[share].used, 0, sizeof shares[share].used);
    ActiveNote *batch[BATCH_NOTES];
    size_t count = 0;
    for (size_t i = part_start(pool, first, parts), last = part_start(pool, end, parts); i < last;
         i++) {
        ActiveNote *active = pool->order[i];
        if (active->gliding || active->settling || active->glide_blocks > 0)
            active_note_advance(active);
        if (renders(pool, active))
            batch[count++] = active;
        if (count == BATCH_NOTES) {
            active_notes_render(pool->batch, batch, count, frame, shares);
            count = 0;
        }
    }
    if (count > 0)
        active_notes_render(pool->batch, batch, count, frame, shares);
    if (end == parts)
        retire(pool, frame + BLOCK_FRAMES);
}

void note_pool_visit(NotePool *pool, void (*visit)(void *context, uint32_t voice, Note *note),
                     void *context) {
    EACH_ACTIVE (active, pool)
        visit(context, active->voice, &active->note);
}

size_t note_pool_count(const NotePool *pool) {
    return pool->count;
}

int64_t note_pool_last_end(const NotePool *pool) {
    return pool->last_end;
}
