// Rewrites Strudel's mini-notation as ours. The spacing stays, and only the words and signs that
// would mean something else here are changed.
#include "audio/banks/general_midi.h"
#include "dsl/syntax/names.h"
#include "engine/pattern/harmony.h"
#include "samples/kit.h"
#include "strudel/translator.h"

#include <math.h>

enum { STRUDEL_OCTAVE = 3 }; // of a note that names none

// What a word is, if it is not the field of a value with that number.
enum { AMOUNT = -1, ROTATION = -2 };

typedef struct {
    char opener;
    int role;     // of the words directly inside
    size_t start; // in the output
    size_t steps; // in the layer being read
    size_t commas;
    bool has_steps;    // its value changes within a cycle
    size_t step_start; // of the step being read
    bool step_has_steps;
    int step_field;
    long step_repeats; // 0 unless it has `!`
    bool step_is_weighted;
    const char *wrap_end; // where the brackets that we put round a polymeter close
} MiniGroup;

// A stretch of the output: a value, or a step that has steps of its own and a Euclidean rhythm.
typedef struct {
    size_t start, rhythm, end;
} MiniStretch;

typedef struct {
    Translator *t;
    SongWant want;
    const char *next;
    Text out, remarks;
    MiniGroup groups[JS_NESTING_MAX];
    size_t depth;
    int next_role; // set by a sign for the word or group after it
    bool has_next_role;
    bool numbers_are_notes; // as they stand among names of notes
    bool drops_number;      // the last sound is not chosen by `n`
    bool has_layers, has_choice;
    bool has_moved_text; // so that the stretches are out of date
    VEC(MiniStretch) values, rhythms;
    Phrase result;
} MiniRewriter;

static size_t mini_word_length(const char *text) {
    size_t length = 0;
    for (size_t more = 1; more > 0; length += more)
        more = text[length] && strchr("~-#.^", text[length]) ? 1 : word_length(text + length);
    return length;
}

static size_t mini_space_length(const char *text) {
    size_t length = 0;
    for (size_t more = 1; more > 0; length += more)
        more = text[length] == '\n' || text[length] == '\r' ? 1
               : strncmp(text + length, "\\n", 2) == 0      ? 2
                                                            : space_length(text + length);
    return length;
}

// Past the word or group that starts here.
static const char *slice_end(const char *at) {
    if (!*at || !strchr("[<{", *at))
        return at + mini_word_length(at);
    size_t depth = 0;
    do
        depth += (size_t)(strchr("[<{", *at) != NULL) - (size_t)(strchr("]>}", *at) != NULL);
    while (*++at && depth > 0);
    return at;
}

static bool read_number(const char *word, double *number) {
    char *end;
    *number = strtod(word, &end);
    return end > word && !*end && !word[strspn(word, "0123456789.-eE")] && isfinite(*number);
}

// The name of the same note here, where octaves are numbered one higher; NULL if it is no note.
static const char *note_here(Translator *t, const char *word) {
    if (!*word || !strchr("abcdefgABCDEFG", *word))
        return NULL;
    int letters = 1 + (int)strspn(word + 1, "#bsf");
    const char *digit = word + letters + (word[letters] == '-');
    if (word[letters] && (!is_digit(*digit) || digit[1]))
        return NULL;
    int octave = !word[letters] ? STRUDEL_OCTAVE : (*digit - '0') * (word[letters] == '-' ? -1 : 1);
    return FORMAT(t, "%.*s%d", letters, word, octave + 1);
}

static bool refuse(MiniRewriter *mini, const char *why) {
    if (!mini->result.why)
        mini->result.why = why;
    return false;
}

static const char *amount_here(MiniRewriter *mini, const char *word, size_t field) {
    Phrase *result = &mini->result;
    double number;
    if (!read_number(word, &number)) {
        const char *note = note_here(mini->t, word);
        result->bounded &= field > 0;
        result->names |= note && field == 0;
        return note ? note : word;
    }
    if (field == 0) {
        result->least = fmin(result->least, number);
        result->most = fmax(result->most, number);
        result->features |= number != floor(number) ? HAS_FRACTION : 0;
        if (mini->numbers_are_notes)
            return FORMAT(mini->t, "%.12g", number - MIDI_HOME);
    }
    return number_in_units(mini->t, mini->want, field, number, word, &mini->remarks);
}

static const char *sound_here(MiniRewriter *mini, const char *word) {
    Translator *t = mini->t;
    const char *sound = nearest_sound(word, mini->want.pitched);
    if (strcmp(sound, word) != 0)
        text_add(&mini->remarks,
                 remark(t, FORMAT(t, "there is no `%s` here, so `%s` plays for it", word, sound)));
    const KitSound *kit = kit_find(sound);
    bool is_oscillator = kit && kit->family == KIT_OSCILLATOR;
    mini->result.features |= is_oscillator                    ? HAS_OSCILLATOR
                             : kit && kit->family == KIT_DRUM ? HAS_DRUM
                                                              : HAS_INSTRUMENT;
    mini->result.sound = mini->result.sound ? mini->result.sound : sound;
    mini->drops_number = !kit || is_oscillator;
    return sound;
}

static const char *scale_word_here(MiniRewriter *mini, const char *word, size_t field) {
    const char *root = field == 0 ? note_here(mini->t, word) : NULL;
    bool is_alone = *mini->next != ':';
    if (root)
        return root;
    if (field <= 1 && is_alone && strcmp(word, "prometheus") == 0)
        refuse(mini, "our `prometheus` is another scale; use toScale([0, 2, 4, 6, 9, 10])");
    if (field <= 1 && is_alone && strcmp(word, "diminished") == 0)
        word = "diminished2";
    return field == 0 ? FORMAT(mini->t, "c%d:%s", STRUDEL_OCTAVE + 1, word) : word;
}

static const char *value_here(MiniRewriter *mini, const char *word, size_t field) {
    Translator *t = mini->t;
    double number;
    bool is_number = read_number(word, &number);
    if (field == 1 && mini->drops_number)
        return "0";
    switch (reading_of_field(mini->want, field)) {
    case READ_WORD:
        return is_number ? amount_here(mini, word, field) : word;
    case READ_CONDITION: // between the pulses of "1(3,8)" we would have false, and Strudel a rest
        if (*mini->next == '(' && !(is_number && number == 0))
            return "on";
        __attribute__((fallthrough));
    case READ_TRUTH: // any word is true in Strudel, and is one step
        if (is_number)
            return number == 0 ? "0" : strlen(word) > 1 ? "1" : word;
        return !word[strspn(word, "01tfx")] || strcmp(word, "false") == 0 ? "x" : word;
    case READ_ONSET:
        return "x";
    case READ_SOUND:
        return field == 0 ? sound_here(mini, word) : word;
    case READ_SCALE:
        return scale_word_here(mini, word, field);
    case READ_MODE:
        if (field > 0 && is_number)
            return FORMAT(t, "%.12g", number - MIDI_HOME);
        return field > 0 && note_here(t, word) ? note_here(t, word) : word;
    case READ_STYLE:
        return name_among(word, "legacy ireal ireal-ext") ? "close" : word;
    default:
        return amount_here(mini, word, field);
    }
}

// Notes that a word or a group starts, and says what it is.
static int start_slice(MiniRewriter *mini) {
    MiniGroup *group = &mini->groups[mini->depth];
    if (mini->has_next_role) {
        mini->has_next_role = false;
        return mini->next_role;
    }
    group->has_steps |= group->steps++ > 0 && group->opener != '<';
    group->step_start = mini->out.count;
    group->step_has_steps = false;
    group->step_field = group->role;
    group->step_repeats = 0;
    group->step_is_weighted = false;
    return group->role;
}

// In `a!2@2` or `a!2 _`, the repeats together grow by one step, where here each or the last would.
static void weigh_step(MiniRewriter *mini) {
    MiniGroup *group = &mini->groups[mini->depth];
    char sign = *mini->next++;
    if (group->step_repeats == 0 || group->step_is_weighted) {
        text_append(&mini->out, &sign, 1);
        mini->has_next_role = sign == '@' && is_digit(*mini->next);
        mini->next_role = AMOUNT;
    } else {
        char *end = NULL;
        double weight = sign == '@' && is_digit(*mini->next) ? strtod(mini->next, &end) : 2;
        mini->next = end ? end : mini->next;
        Text *out = &mini->out;
        while (out->count > group->step_start && strchr(" \t\n", VEC_LAST(*out)))
            out->count--;
        const char *step = FORMAT(mini->t, "%.*s", (int)(out->count - group->step_start),
                                  out->items + group->step_start);
        out->count = group->step_start;
        text_format(out, "[%s]@%.12g", step, (double)group->step_repeats + weight - 1);
        mini->has_moved_text = true;
    }
    group->step_is_weighted = true;
}

static bool rewrite_word(MiniRewriter *mini, size_t length) {
    if (length == 1 && *mini->next == '_' && !mini->has_next_role) {
        weigh_step(mini);
        mini->groups[mini->depth].has_steps |= mini->groups[mini->depth].opener != '<';
        return true;
    }
    const char *word = FORMAT(mini->t, "%.*s", (int)length, mini->next);
    mini->next += length;
    int role = start_slice(mini);
    double number;
    if (*word == '^')
        return refuse(mini, "`^` cannot mark the steps that count here; give them to `stepcat`");
    if (strcmp(word, "..") == 0 && role >= 0 &&
        reading_of_field(mini->want, (size_t)role) >= READ_GAIN)
        return refuse(mini, "a run of these numbers would not be even in our units");
    size_t start = mini->out.count;
    if (role == ROTATION && read_number(word, &number)) {
        text_format(&mini->out, "%.12g", 0 - number);
    } else if (role < 0 || name_among(word, "~ - _ . ..")) {
        text_add(&mini->out, word);
    } else {
        if (role == 0)
            mini->drops_number = false;
        text_add(&mini->out, value_here(mini, word, (size_t)role));
        mini->result.field_count = MAX_OF(mini->result.field_count, (size_t)role + 1);
        if (role == 0)
            VEC_PUSH(mini->values, (MiniStretch){start, start, mini->out.count});
        else if (mini->values.count > 0 && VEC_LAST(mini->values).end + 1 == start)
            VEC_LAST(mini->values).end = mini->out.count;
    }
    return true;
}

static bool open_group(MiniRewriter *mini) {
    char opener = *mini->next;
    MiniGroup *outer = &mini->groups[mini->depth];
    if (mini->depth + 1 == COUNT_OF(mini->groups))
        return refuse(mini, "the brackets in this string are too deep");
    int role = opener == '(' ? AMOUNT : start_slice(mini);
    // Our count of steps would take in all the steps after it.
    const char *count = opener == '{' ? slice_end(mini->next) : "";
    if (*count == '%') {
        const char *end = slice_end(count + 1), *after = end + mini_space_length(end);
        if (*after && !strchr("]>},|", *after)) {
            outer->wrap_end = end;
            text_add(&mini->out, "[");
        }
    }
    mini->groups[++mini->depth] =
        (MiniGroup){opener, role, mini->out.count, .has_steps = opener == '{'};
    return true;
}

static bool close_group(MiniRewriter *mini) {
    const MiniGroup *inner = &mini->groups[mini->depth];
    if (mini->depth == 0 || strchr("[]<>{}()", inner->opener)[1] != *mini->next)
        return refuse(mini, "the brackets in this string do not match");
    MiniGroup *outer = &mini->groups[--mini->depth];
    if (inner->opener == '(' && outer->step_has_steps && outer->role >= 0)
        VEC_PUSH(mini->rhythms,
                 (MiniStretch){outer->step_start, inner->start, mini->out.count + 1});
    outer->step_has_steps |= inner->has_steps || inner->opener == '(';
    outer->has_steps |= outer->step_has_steps;
    return true;
}

static bool rewrite_sign(MiniRewriter *mini) {
    MiniGroup *group = &mini->groups[mini->depth];
    char sign = *mini->next;
    bool has_number = is_digit(mini->next[1]) || mini->next[1] == '.';
    if (sign == ':' && mini->drops_number && group->step_field == 0 && has_number &&
        *slice_end(mini->next + 1) != ':') {
        mini->next = slice_end(mini->next + 1);
        return true;
    }
    if (strchr("@!?", sign) && mini->next[1] == '.' && is_digit(mini->next[2]))
        return refuse(mini, "Strudel takes this number for the next step; write it with a 0 first");
    if (sign == '!' && group->step_is_weighted)
        return refuse(mini,
                      "in Strudel a `!` undoes the weight before it; put the step in brackets");
    if (sign == '!') {
        long count = is_digit(mini->next[1]) ? strtol(mini->next + 1, NULL, 10) : 2;
        group->step_repeats = MAX_OF(group->step_repeats, 1) + MIN_OF(count, INT32_MAX) - 1;
    } else if (sign == '@') {
        weigh_step(mini);
        return true;
    }
    if (strchr("[<{(", sign)) {
        open_group(mini);
    } else if (strchr("]>})", sign)) {
        close_group(mini);
    } else if (strchr("*/%!?:", sign)) {
        mini->has_next_role = !strchr("!?", sign) || has_number;
        mini->next_role = sign == ':' && group->step_field >= 0 ? ++group->step_field : AMOUNT;
        group->step_has_steps |= sign == '*' || sign == '/';
        group->has_steps |= group->step_has_steps || (sign == '!' && group->opener != '<');
    } else if (sign == ',' || sign == '|') {
        group->steps = 0;
        if (group->opener == '(')
            group->role = ++group->commas == 2 ? ROTATION : AMOUNT;
        else
            *(sign == ',' ? &mini->has_layers : &mini->has_choice) = true;
    } else {
        return refuse(mini, FORMAT(mini->t, "`%.*s` has no meaning in mini-notation",
                                   (int)character_length(mini->next), mini->next));
    }
    text_append(&mini->out, mini->next++, 1);
    return !mini->result.why;
}

// Standing apart, a sign would work on all the steps here, and on the last in Strudel.
static void rewrite_space(MiniRewriter *mini, size_t length) {
    const char *end = mini->next + length;
    bool before_sign = (*end && strchr("*/?:(@%", *end)) || (*end == '!' && is_digit(end[1]));
    for (const char *at = mini->next; at < end && !before_sign && !mini->has_next_role;) {
        bool is_break = *at == '\n' || (*at == '\r' && at[1] != '\n');
        if (*at != '\r' || is_break)
            text_add(&mini->out, is_break ? "\n" : *at == '\t' ? "\t" : " ");
        at += *at == '\\' ? 2 : character_length(at);
    }
    mini->next = end;
}

static void rewrite(MiniRewriter *mini, const char *text) {
    mini->next = text;
    mini->result =
        (Phrase){.form = FORM_BARE, .bounded = true, .least = INFINITY, .most = -INFINITY};
    for (bool going = true; going && *mini->next;) {
        size_t space = mini_space_length(mini->next), word = mini_word_length(mini->next);
        if (space > 0)
            rewrite_space(mini, space);
        else
            going = word > 0 ? rewrite_word(mini, word) : rewrite_sign(mini);
        if (mini->next == mini->groups[mini->depth].wrap_end)
            text_add(&mini->out, "]");
    }
    if (mini->depth > 0)
        refuse(mini, "a bracket in this string is never closed");
    mini->result.features |= mini->groups[0].has_steps ? HAS_STEPS : 0;
    if (strchr(text, '/') || (strchr(text, '<') && strpbrk(text, "@_")))
        mini->result.features |= HAS_TIES;
}

typedef enum { OTHER_STEPS, GROUPS_ALONE, RHYTHMS_ALONE } RhythmLayer;

// The string with rests for all but one kind of step. `*is_empty` is cleared if it has a value
// outside the groups.
static const char *layer_text(MiniRewriter *mini, RhythmLayer layer, bool *is_empty) {
    const char *all = text_string(&mini->out);
    Text text = {0};
    size_t done = 0, value = 0;
    for (size_t i = 0; i <= mini->rhythms.count; i++) {
        size_t end = mini->out.count;
        MiniStretch step =
            i < mini->rhythms.count ? mini->rhythms.items[i] : (MiniStretch){end, end, end};
        for (; value < mini->values.count && mini->values.items[value].start < step.start;
             value++) {
            MiniStretch word = mini->values.items[value];
            *is_empty &= word.start < done;
            if (word.start >= done && layer != OTHER_STEPS) {
                text_format(&text, "%.*s~", (int)(word.start - done), all + done);
                done = word.end;
            }
        }
        text_append(&text, all + done, (layer == GROUPS_ALONE ? step.rhythm : step.start) - done);
        if (step.end > step.start && layer == RHYTHMS_ALONE)
            text_format(&text, "x%.*s", (int)(step.end - step.rhythm), all + step.rhythm);
        else if (step.end > step.start && layer == OTHER_STEPS)
            text_add(&text, "~");
        done = step.end;
    }
    const char *copy = FORMAT(mini->t, "\"%s\"", text_string(&text));
    VEC_FREE(text);
    return copy;
}

// In `[bd sd](3,8)`, each pulse takes the value that it finds, where ours plays the whole group.
static const char *with_rhythms_apart(MiniRewriter *mini) {
    bool overlap =
        mini->has_choice || mini->has_moved_text || (mini->has_layers && mini->rhythms.count > 1);
    for (size_t i = 1; i < mini->rhythms.count; i++)
        overlap |= mini->rhythms.items[i].start < mini->rhythms.items[i - 1].end;
    if (overlap) {
        refuse(mini,
               "a Euclidean rhythm on a group plays all of it in each pulse here; use `struct`");
        return NULL;
    }
    bool is_alone = true;
    const char *others = layer_text(mini, OTHER_STEPS, &is_alone);
    const char *groups = FORMAT(mini->t, "%s.struct(%s)", layer_text(mini, GROUPS_ALONE, &is_alone),
                                layer_text(mini, RHYTHMS_ALONE, &is_alone));
    return is_alone ? groups : FORMAT(mini->t, "stack(%s, %s)", others, groups);
}

static void rewriter_free(MiniRewriter *mini) {
    VEC_FREE(mini->out);
    VEC_FREE(mini->remarks);
    VEC_FREE(mini->values);
    VEC_FREE(mini->rhythms);
    free(mini);
}

static MiniRewriter *rewritten(Translator *t, const char *text, SongWant want,
                               bool numbers_are_notes) {
    MiniRewriter *mini = NEW(MiniRewriter, 1);
    mini->t = t;
    mini->want = want;
    mini->numbers_are_notes = numbers_are_notes;
    rewrite(mini, text);
    return mini;
}

Phrase translate_mini(Translator *t, const JsNode *node, const char *text, SongWant want) {
    t->steps += (int64_t)strlen(text) / 8;
    MiniRewriter *mini = rewritten(t, text, want, false);
    if (mini->result.names > 0 && mini->result.least <= mini->result.most) {
        rewriter_free(mini);
        mini = rewritten(t, text, want, true);
    }
    const char *quoted = mini->result.why          ? NULL
                         : mini->rhythms.count > 0 ? with_rhythms_apart(mini)
                                                   : FORMAT(t, "\"%s\"", text_string(&mini->out));
    Phrase phrase = mini->result;
    if (phrase.why)
        phrase = untranslatable(t, node, "%s", phrase.why);
    else if (text[mini_space_length(text)])
        phrase.text = FORMAT(t, "%s%s", quoted, text_string(&mini->remarks));
    else
        phrase = (Phrase){.text = "silence"};
    rewriter_free(mini);
    return phrase;
}
