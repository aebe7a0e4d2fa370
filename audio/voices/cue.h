// A timed instruction to the sampler: plain data, so that it can cross to the audio thread.
#pragma once
#include "audio/desk/desk_cue.h"
#include "audio/voices/note.h"

typedef enum {
    CUE_RETRACT,  // on arrival: forget the waiting notes and glides whose origin is from `frame` on
    CUE_HUSH,     // every note fades quickly; echoes and reverb ring on
    CUE_FADE_OUT, // the whole output fades over `fade_frames`, for good
    CUE_DESK,     // a bus's effects move to new settings; a retraction forgets these too
    CUE_NOTE,
    CUE_GLIDE, // the note with this `id` moves to `tone`
} CueKind;

typedef struct {
    CueKind kind;
    uint32_t voice; // the piece's
    int64_t frame, origin;
    uint64_t id;
    union {
        Note note;
        Tone tone;
        DeskCue desk;
        int64_t fade_frames;
    };
    bool silent; // a note that is not heard, but still cuts, ducks and sets its orbit's effects
} Cue;

static inline Cue cue_for_desk(const DeskChange *change) {
    return (Cue){CUE_DESK, change->target == MIX_VOICE ? change->index : NO_VOICE, change->frame,
                 change->frame, .desk = {.change = *change}};
}
