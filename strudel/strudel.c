// Translates the song, and tries the result. What our loader or a first few cycles refuse is traced
// back to the song, which is translated again with that part as a comment.
#include "strudel/strudel.h"

#include "dsl/load.h"
#include "engine/piece/performance.h"
#include "strudel/translator.h"

enum { CAREFUL_ATTEMPTS = 8, ATTEMPTS_MAX = 12, TRIAL_CYCLES = 4, TRIAL_STEPS = 200000 };

typedef struct {
    const JsProgram *program;
    const char **refusals;
    Arena arena;
    bool has_new_refusal;
    bool refuses_whole_lines; // once leaving out single calls has taken too many attempts
    Failure failure;          // that leaves no piece
} SongTrial;

static void refuse_part(SongTrial *trial, const LaidOut *piece, SourceSpan at, const char *why) {
    uint32_t part =
        at.length > 0 ? laid_out_part_at(piece, at.offset, trial->refuses_whole_lines) : NO_PART;
    if (part != NO_PART && !trial->refusals[part]) {
        trial->refusals[part] = arena_format(&trial->arena, "%s", why);
        trial->has_new_refusal = true;
    }
}

static void play_a_little(SongTrial *trial, const LaidOut *text, const Piece *piece) {
    Performance *performance = performance_new(piece);
    int64_t steps = TRIAL_STEPS;
    for (size_t voice = 0; voice < piece->voices.count && steps > 0; voice++) {
        Budget budget = {.steps_left = steps};
        performance_onsets(performance, voice, (Span){RAT_ZERO, rat_int(TRIAL_CYCLES)}, &budget);
        steps = budget.steps_left;
        if (budget.failure.failed && steps >= 0)
            refuse_part(trial, text, budget.failure.at, budget.failure.message);
    }
    performance_free(performance);
}

// Whether it is fit to be the result.
static bool try_piece(SongTrial *trial, const LaidOut *text, bool is_last_attempt) {
    Diagnostics diagnostics = {0};
    Piece *piece =
        load_piece(text_string(&text->text), text->text.count, (LoadOptions){0}, &diagnostics);
    const char *first_error = NULL;
    trial->has_new_refusal = false;
    VEC_EACH (each, diagnostics.list)
        if (each->severity == SEVERITY_ERROR) {
            refuse_part(trial, text, each->at, each->message);
            first_error = first_error ? first_error : each->message;
        }
    if (piece) {
        play_a_little(trial, text, piece);
        piece_free(piece);
    } else if (is_last_attempt || !trial->has_new_refusal) {
        failure_set(&trial->failure, NOWHERE, "the notation cannot say this song: %s", first_error);
    }
    diagnostics_free(&diagnostics);
    return !first_error && (is_last_attempt || !trial->has_new_refusal);
}

static int compare_faults(const void *a, const void *b) {
    return COMPARE(((const SongRemark *)a)->fault.offset, ((const SongRemark *)b)->fault.offset);
}

static SongOutcome report_faults(const Translator *t, const LaidOut *piece,
                                 Diagnostics *diagnostics) {
    VEC(SongRemark) faults = {0};
    VEC_EACH (index, piece->remarks)
        if (t->remarks.items[*index].fault.length > 0)
            VEC_PUSH(faults, t->remarks.items[*index]);
    VEC_SORT(faults, compare_faults);
    VEC_EACH (each, faults)
        if (each == faults.items || each[-1].fault.offset != each->fault.offset)
            diagnose(diagnostics, SEVERITY_WARNING, each->fault, "not translated: %s",
                     each->message);
    SongOutcome outcome = faults.count > 0 ? SONG_PARTLY_TRANSLATED : SONG_TRANSLATED;
    VEC_FREE(faults);
    return outcome;
}

static SongOutcome attempt(SongTrial *trial, bool is_last, Text *piece, Diagnostics *diagnostics) {
    Translator t = {.program = trial->program, .refusals = trial->refusals};
    Text marked = {0};
    SongOutcome outcome = SONG_REFUSED;
    bool has_pattern = song_write(&t, &marked);
    if (t.limit.failed) {
        trial->failure = t.limit;
    } else if (!has_pattern) {
        failure_set(&trial->failure, NOWHERE, "the song has no pattern to play");
    } else {
        LaidOut text = lay_out(trial->program, t.remarks.items, text_string(&marked));
        if (try_piece(trial, &text, is_last)) {
            text_add(piece, text_string(&text.text));
            outcome = report_faults(&t, &text, diagnostics);
        }
        laid_out_free(&text);
    }
    VEC_FREE(marked);
    VEC_FREE(t.remarks);
    key_set_free(&t.remark_keys);
    arena_free(&t.arena);
    return outcome;
}

SongOutcome strudel_translate(const char *song, size_t length, Text *piece,
                              Diagnostics *diagnostics) {
    JsProgram program = {0};
    SongTrial trial = {.program = &program};
    SongOutcome outcome = SONG_REFUSED;
    if (length > SONG_BYTES_MAX)
        failure_set(&trial.failure, NOWHERE, "a song may be at most 1 MB");
    else if (js_parse(song, length, &program, &trial.failure))
        trial.refusals = ARENA_NEW(&trial.arena, const char *, 2 * (size_t)program.node_count);
    for (int i = 1; outcome == SONG_REFUSED && !trial.failure.failed; i++) {
        trial.refuses_whole_lines = i > CAREFUL_ATTEMPTS;
        outcome = attempt(&trial, i == ATTEMPTS_MAX, piece, diagnostics);
    }
    if (trial.failure.failed)
        diagnose(diagnostics, SEVERITY_ERROR, trial.failure.at, "%s", trial.failure.message);
    arena_free(&trial.arena);
    js_program_free(&program);
    return outcome;
}
