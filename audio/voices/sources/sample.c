// Plays a sample, by SuperDirt's formulas. Positions come from the note's age, so that nothing
// builds up; only bending its pitch puts it ahead of that or behind.
#include "audio/voices/unit.h"

// Sample frames to one output frame. Beyond it, a block's positions do not fit a float.
enum { SAMPLE_STEP_MAX = 1 << 14 };

// At age n the sample is read at start + n·(step + n·bend), wrapped into the region.
typedef struct {
    double start, step, bend;
    double region_begin, region_end;
    double frames; // the age at which it has nothing more to play, if its pitch can bend
    bool leads_in; // it may start outside the region, and is wrapped only once it has got there
    bool bends;
} SamplePath;

// How a sample is played through, before anything shortens it.
typedef struct {
    double begin, end;              // fractions of the sample
    double first_speed, last_speed; // with the pitch in them
    double pass_seconds;
} SamplePass;

static SamplePass playback_of(const Note *note, const NoteOrder *order) {
    const ControlSet *controls = order->controls;
    const Sample *sample = order->sample;
    char unit = *(sample->endless ? "r" : controls_text(controls, CONTROL_UNIT, "r"));
    double duration = sample->frame_count / sample->rate;
    double speed = control_value(controls, CONTROL_SPEED);
    speed *= unit == 'c' ? order->onset->cps * duration : exp2(note->pitch.semitones / 12);
    SamplePass playback = {
        .end = 1,
        .first_speed = speed,
        .last_speed = speed * (1 + control_value(controls, CONTROL_ACCELERATE)),
        .pass_seconds = NOTE_SECONDS_MAX,
    };
    if (sample->endless)
        return playback;
    playback.begin = control_value(controls, CONTROL_BEGIN);
    playback.end = control_value(controls, CONTROL_END);
    double mean_speed = (fabs(playback.first_speed) + fabs(playback.last_speed)) / 2;
    playback.pass_seconds = unit == 's'
                                ? fabs(control_finite(controls, CONTROL_END, 1) -
                                       control_finite(controls, CONTROL_BEGIN, 0))
                                : duration * fabs(playback.end - playback.begin) / mean_speed;
    return playback;
}

// Narrows the region to a loop, the note's or else the sample's own, if there is one.
static void set_loop(SamplePath *path, const NoteOrder *order) {
    const ControlSet *controls = order->controls;
    const Sample *sample = order->sample;
    double frames = sample->frame_count;
    double from = sample->loop_begin, to = sample->loop_end > 0 ? sample->loop_end : frames;
    if (controls_have(controls, CONTROL_LOOPBEGIN) || controls_have(controls, CONTROL_LOOPEND)) {
        from = control_value(controls, CONTROL_LOOPBEGIN) * frames;
        to = control_value(controls, CONTROL_LOOPEND) * frames;
    } else if (!sample_loops(sample) || to > path->region_end || path->step < 0) {
        return;
    }
    path->region_begin = fmin(fmin(from, to), frames - 1);
    path->region_end = fmax(fmax(from, to), path->region_begin + 1);
    path->leads_in = true;
}

static void set_length(SamplePath *path, Note *note, const NoteOrder *order, double pass_frames) {
    const ControlSet *controls = order->controls;
    double most = note->length;
    path->frames =
        path->leads_in ? INFINITY : pass_frames * fabs(control_value(controls, CONTROL_LOOP));
    if (!order->gated &&
        (controls_have(controls, CONTROL_SUSTAIN) || controls_have(controls, CONTROL_LEGATO))) {
        most = fmin(note->gate, most);
        path->frames = pass_frames;
    }
    note->length = isnan(path->frames) ? 0 : fmin(path->frames, most);
    path->bend /= note->length;
    // Played lower it takes longer, and its end must be known now.
    if (note->pitch.moves && note->length > 0)
        note->length =
            fmin(path->frames / pitch_lowest_ratio(&note->pitch, &note->tone, order), most);
    if (order->sample->endless)
        path->frames = INFINITY;
}

static bool prepare(void *settings, Note *note, const NoteOrder *order) {
    SamplePath *path = settings;
    SamplePass playback = playback_of(note, order);
    double frames = order->sample->frame_count;
    double scale = (playback.begin > playback.end ? -1 : 1) * order->sample->rate / order->rate;
    double first = playback.first_speed * scale, last = playback.last_speed * scale;
    path->region_begin = fmin(playback.begin, playback.end) * frames;
    path->region_end = fmax(playback.begin, playback.end) * frames;
    path->start = first < 0 ? path->region_end : path->region_begin;
    path->step = first;
    path->bend = (last - first) / 2;
    path->bends = note->pitch.moves;
    set_loop(path, order);
    set_length(path, note, order, playback.pass_seconds * order->rate);
    note->fade_in = path->start > 0 ? INFINITY : 0;
    if (!(first != 0 && fabs(first) <= SAMPLE_STEP_MAX && fabs(last) <= SAMPLE_STEP_MAX &&
          path->region_end - path->region_begin >= 1))
        note->length = 0;
    return true;
}

typedef struct {
    double begin, end;
} SampleRegion;

static inline SampleRegion region_for(const SamplePath *path, const Sample *sample,
                                      double position) {
    SampleRegion region = {path->region_begin, path->region_end};
    if (path->leads_in && path->step > 0 && position < region.begin)
        region.begin = 0;
    if (path->leads_in && path->step < 0 && position > region.end)
        region.end = sample->frame_count;
    return region;
}

static double wrapped(SampleRegion region, double position, double step) {
    double length = region.end - region.begin;
    double turns = (position - region.begin) / length;
    // Going backwards, the region's end belongs to it and its beginning does not.
    position -= length * (step < 0 ? ceil(turns) - 1 : floor(turns));
    return fmax(region.begin, fmin(position, region.end));
}

typedef struct {
    double position, step;
    double lowest, highest; // bounds on where it goes
    size_t count;
} Trajectory;

static inline Trajectory bounded(Trajectory way, double bend) {
    double frames = (int)way.count - 1;
    double first = way.step * frames, last = first + bend * frames * frames;
    double least = MIN_OF(first, last), most = MAX_OF(first, last);
    way.lowest = least < 0 ? way.position + least : way.position;
    way.highest = way.position + MAX_OF(0, most);
    return way;
}

static Trajectory up_to_wrap(const SamplePath *path, const Sample *sample, Trajectory way) {
    SampleRegion region = region_for(path, sample, way.position);
    way.position = wrapped(region, way.position, way.step);
    double last_step = way.step + (double)way.count * path->bend;
    double forward = fmax(way.step, last_step), back = -fmin(way.step, last_step);
    double count = (double)way.count;
    if (forward > 0)
        count = fmin(count, ceil((region.end - way.position) / forward));
    if (back > 0)
        count = fmin(count, ceil((way.position - region.begin) / back));
    way.count = (size_t)fmax(count, 1);
    return bounded(way, path->bend);
}

static inline double position_at(const SamplePath *path, double age) {
    return path->start + age * (path->step + age * path->bend);
}

static inline SampleRead reading_of(const Sample *sample, Trajectory way, double bend) {
    int64_t origin = (int64_t)way.lowest;
    return (SampleRead){sample->frames + origin * sample->channels,
                        (float)(way.position - (double)origin), (float)way.step, (float)bend,
                        .room =
                            origin >= READ_SLACK && way.highest + READ_SLACK < sample->frame_count};
}

static inline void read_frames(const NoteBlock *block, const SampleRead *reading, size_t at,
                               size_t count) {
    if (reading->step == 1 && block->row_count == 1 && reading->offset == 0 && reading->bend == 0)
        memcpy(block->rows->at + at, reading->frames, count * sizeof(float));
    else
        block->kernels->read(reading, block->row_count, block->rows, at, count);
}

// From one wrap to the next.
__attribute__((noinline)) static void read_in_legs(const NoteBlock *block, const SamplePath *path) {
    for (size_t at = block->first; at < block->end;) {
        double age = block->age + (int)at;
        Trajectory way =
            bounded((Trajectory){position_at(path, age), path->step + 2 * age * path->bend,
                                 .count = block->end - at},
                    path->bend);
        if (way.lowest <= path->region_begin || way.highest >= path->region_end)
            way = up_to_wrap(path, block->note->sample, way);
        SampleRead reading = reading_of(block->note->sample, way, path->bend);
        read_frames(block, &reading, at, way.count);
        at += way.count;
    }
}

// A frame at a time, `ahead` frames ahead of its age. The note may outlast the sample, which then
// fades and leaves silence.
__attribute__((noinline)) static void read_bent(const NoteBlock *block, const SamplePath *path,
                                                double *ahead) {
    const Sample *sample = block->note->sample;
    PitchMotion motion = pitch_advance(block);
    if (block_is_first(block))
        *ahead = -block->age - motion.lead;
    double age = block->age + *ahead, turn = 0, oldest = 0;
    *ahead += motion.advance - BLOCK_FRAMES;
    _Alignas(64) int32_t wholes[BLOCK_FRAMES];
    Row fractions, gains;
    SampleRegion region = {0, 0};
    for (size_t n = 0; n < BLOCK_FRAMES; n++) {
        double now = age + motion.ratio * motion.travel->at[n];
        oldest = MAX_OF(oldest, now);
        double unwrapped = position_at(path, MAX_OF(now, 0)), position = unwrapped - turn;
        if (!(position >= region.begin && position < region.end)) {
            region = region_for(path, sample, unwrapped);
            position = wrapped(region, unwrapped, path->step);
            turn = unwrapped - position;
        }
        wholes[n] = (int32_t)position;
        fractions.at[n] = (float)(position - wholes[n]);
    }
    block->kernels->gather(sample->frames, block->row_count, wholes, &fractions, block->rows);
    double fade = MAX_OF(block->note->fade_out, 1);
    if (oldest + fade < path->frames)
        return;
    for (size_t n = 0; n < BLOCK_FRAMES; n++) {
        double left = (path->frames - age - motion.ratio * motion.travel->at[n]) / fade;
        gains.at[n] = (float)MAX_OF(0, MIN_OF(left, 1));
    }
    EACH_ROW(row, block) block->kernels->multiply(&block->rows[row], &gains);
}

// Finding where to read is a long chain of arithmetic. So a batch does that for all of its notes
// before it reads any, and the processor overlaps them.
static UnitResult run(NoteBlock *block, const void *settings, void *ahead) {
    const SamplePath *path = settings;
    if (block->pass > 0) {
        read_frames(block, &block->reading, 0, BLOCK_FRAMES);
        return UNIT_DONE;
    }
    block->row_count = block->note->sample->channels;
    // Most blocks go straight forwards, well inside the region.
    double first = path->start + block->age * path->step,
           last = first + (BLOCK_FRAMES - 1) * path->step;
    if (path->bends) {
        read_bent(block, path, ahead);
    } else if (path->bend == 0 && path->step > 0 && first > path->region_begin &&
               last < path->region_end) {
        block->reading = reading_of(block->note->sample,
                                    (Trajectory){first, path->step, first, last, BLOCK_FRAMES}, 0);
        __builtin_prefetch(block->reading.frames);
        return UNIT_AGAIN;
    } else {
        read_in_legs(block, path);
    }
    return UNIT_DONE;
}

const UnitType sample_unit = {sizeof(SamplePath), sizeof(double), prepare, run};
