// What the modules that translate expressions share.
//
// A string means nothing by itself: "a b" may be notes, sounds or the keys of a table, and only
// notes change their spelling here. So each expression is translated for what its user wants (a
// SongWant), and gives back its text with what is known of its values (a Phrase).
#pragma once
#include "engine/base/key_set.h"
#include "engine/pattern/controls.h"
#include "strudel/layout.h"

// How the words of a string, or a number, are to be read.
typedef enum {
    READ_NUMBER, // or the name of a note
    READ_WORD,
    READ_TRUTH,
    READ_CONDITION, // truths in which a rest is not the same as false
    READ_ONSET,     // the values are not used
    READ_SOUND,
    READ_SCALE,
    READ_MODE,
    READ_STYLE, // of voicing
    // The rest are numbers whose units differ.
    READ_GAIN,
    READ_RESONANCE,
    READ_ROOM_SIZE,
    READ_ORBIT,
    READ_OCTAVE,
    READ_NEGATED,
    READ_HALVED,
} Reading;

enum { FIELDS_MAX = 5 };

typedef struct {
    Reading reading;
    size_t field_count;              // if not 0, these controls say how each field of `a:b` is read
    ControlId fields[FIELDS_MAX];    //
    const char *sink;                // the control that bare values are going to be given to
    char operation;                  // '+' or '*' if its controls are added to or multiply others
    bool degrees;                    // a scale or a chord will use up `n`
    bool pitched, numbered, sounded; // a pitch, an `n` or a sound is set later in the chain
} SongWant;

// In the order in which each can be made into the next.
typedef enum {
    FORM_SILENT,
    FORM_BARE,
    FORM_NOTES, // bare notes in Strudel, and `note` here, as after `scale`
    FORM_CONTROLS,
} Form;

typedef enum {
    HAS_N = 1,
    HAS_PITCH = 2,
    HAS_SOUND = 4,
    HAS_GAIN = 8,
    HAS_SPEED = 16,
    HAS_LOOP = 32,
    HAS_OSCILLATOR = 64,
    HAS_DRUM = 128,
    HAS_INSTRUMENT = 256,
    HAS_OCTAVE = 512,
    HAS_FRACTION = 1024,    // a value may not be whole
    HAS_STEPS = 2048,       // the value may change within a cycle
    HAS_TIES = 4096,        // an event may be held from one cycle into the next
    HAS_LOOSE_VALUE = 8192, // Strudel has not yet given its values to a control, though we have
} Feature;

typedef struct {
    const char *text; // with the layout's marks; NULL if it cannot be translated, for this reason:
    const char *why;
    SourceSpan at;

    Form form;
    unsigned features;
    int names;          // how many names of notes each value is the sum of: each is 60 less here
    size_t field_count; // the most that a value has
    bool bounded;       // every value is from `least` to `most`
    double least, most;
    bool is_number; // a plain one, which in Strudel is `least`
    int looseness;  // 1 for a product, 2 for a sum and 3 for a choice, which need brackets
    size_t length;  // if it is an array or a table
    bool is_table;
    const char *sound; // the first that it plays, or NULL
} Phrase;

// What a function is given. It is translated when the body shows what is wanted of it.
typedef struct JsScope JsScope;
typedef struct {
    const JsNode *node; // NULL if there is only `value`
    const JsScope *scope;
    bool is_read;
    SongWant want;
    Phrase value;
} JsArgument;

// A parameter, and through `outer` the rest. The outermost has no name.
struct JsScope {
    const char *name, *shown;
    JsArgument *argument;
    const JsScope *outer;
    size_t statement;
};

typedef struct Definitions Definitions;

typedef struct {
    const JsProgram *program;
    const char *const *refusals; // for each part, why our loader would not have it, or NULL
    Arena arena;
    VEC(SongRemark) remarks;
    KeySet remark_keys;
    Definitions *definitions;
    Phrase tempo; // in cycles a second
    int depth;
    int64_t steps;
    Failure limit;
} Translator;

// Each node is two parts: all of it, and the call that it ends with.
static inline uint32_t whole_part(const JsNode *node) {
    return 2 * node->id;
}
static inline uint32_t call_part(const JsNode *node) {
    return 2 * node->id + 1;
}

#define FORMAT(translator, ...) arena_format(&(translator)->arena, __VA_ARGS__)

// phrases.c

Phrase untranslatable(Translator *t, const JsNode *node, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// These three give marks.
const char *remark(Translator *t, const char *message);
const char *remark_quoting(Translator *t, const char *message, uint32_t first, uint32_t last);
const char *remark_failure(Translator *t, Phrase failure, uint32_t first, uint32_t last);
// The marks for the line breaks and comments before a token, or for the comments alone.
const char *gap_before(Translator *t, uint32_t token);
const char *comments_before(Translator *t, uint32_t token);
const char *as_part(Translator *t, uint32_t part, const char *text);

// The phrase, in brackets if need be, and then more text such as ".fast(2)".
Phrase followed_by(Translator *t, Phrase phrase, const char *more);
// The same values, counted as if each were the sum of so many names of notes.
Phrase with_names(Translator *t, Phrase phrase, int names);
// Makes the phrases alike, so that they can play as one pattern, and returns what holds of that.
Phrase joined(Translator *t, Phrase *phrases, size_t count, SongWant want);
// Gives a pattern that has no sound the one that Strudel would.
Phrase with_a_sound(Translator *t, Phrase phrase);
// The texts with commas between, on the lines of the nodes that they came from. `list`, which is
// those nodes' call or array, may be NULL.
const char *listed(Translator *t, const Phrase *phrases, const JsNode *const *nodes, size_t count,
                   const JsNode *list);

// units.c

Reading reading_of_control(ControlId id);
Reading reading_of_field(SongWant want, size_t field);
// A number in our units, with a remark in `*remarks` if it had to be brought into range.
const char *number_in_units(Translator *t, SongWant want, size_t field, double number,
                            const char *written, Text *remarks);
// For numbers that have to be worked out first: what to ask for, and the result in our units.
SongWant in_strudel_units(SongWant want);
Phrase in_our_units(Translator *t, const JsNode *node, Phrase phrase, SongWant want);

// mini.c

Phrase translate_mini(Translator *t, const JsNode *node, const char *text, SongWant want);

// sounds.c

// The name itself if we have that sound, or else the nearest that we do have.
const char *nearest_sound(const char *name, bool is_pitched);

// expressions.c

// Counts a step, and a level that the caller then takes off `depth`. False past a limit.
bool translator_enter(Translator *t, const JsNode *node);
Phrase past_a_limit(const Translator *t);
Phrase translate(Translator *t, const JsNode *node, const JsScope *scope, SongWant want);
// One of several patterns. If it cannot be translated, it is silence and a remark.
Phrase translate_item(Translator *t, const JsNode *node, const JsScope *scope, SongWant want);
// Numbers, with any names of notes counted as Strudel does.
Phrase translate_numbers(Translator *t, const JsNode *node, const JsScope *scope, Reading reading);
// As `translate`, but an array is the fields of one value.
Phrase translate_fields(Translator *t, const JsNode *node, const JsScope *scope, SongWant want);
bool is_plain_entry(const JsNode *entry);
// An array or a table, whose items have these texts.
const char *list_text(Translator *t, Phrase *items, const JsNode *list);
Phrase number_phrase(const char *text, double value, int looseness);
Phrase argument_read(Translator *t, JsArgument *argument, SongWant want);
bool wants_read_alike(SongWant a, SongWant b);

// definitions.c

typedef struct SongDefinition SongDefinition;

void definitions_collect(Translator *t);
void definitions_free(Translator *t);
const JsScope *scope_of_statement(Translator *t, size_t statement);
const JsScope *parameter_named(const JsScope *scope, const char *name);
// What a name, or an entry such as `parts.verse`, stands for; NULL if the song does not define it.
SongDefinition *definition_of(Translator *t, const JsNode *node, const JsScope *scope);
// A function that `register` has made a method, or NULL.
SongDefinition *method_named(Translator *t, const char *name, const JsScope *scope);
const JsNode *definition_value(Translator *t, const SongDefinition *definition,
                               const JsScope **scope);
// Its name, under which it is defined as it is wanted here.
Phrase definition_use(Translator *t, SongDefinition *definition, SongWant want);
// The same for a function, given its parameters and the body that they make.
Phrase definition_use_as_function(Translator *t, SongDefinition *definition, const char *parameters,
                                  Phrase body);
// Whether a statement defines something, and the `let`s that it has become.
bool statement_defines(const Translator *t, size_t statement);
void definition_use_if_unused(Translator *t, size_t statement);
const char *definition_lines(Translator *t, size_t statement);
// A spelling of the name that the notation allows and that hides none of its functions.
const char *allowed_name(Translator *t, const char *name, bool is_function);
// The name, with a number if it is taken. It is then taken too.
const char *unique_name(Translator *t, KeySet *taken, const char *name);

// transforms.c

// A function as it is applied to a pattern. `body` is in terms of `parameter`.
typedef struct {
    Phrase body;
    const char *parameter;
    const char *short_form; // that says the same while the body is unchanged, or NULL
    const char *first_body;
} Transform;

Transform translate_transform(Translator *t, const JsNode *node, const JsScope *scope,
                              JsArgument *subject, SongWant want);
Phrase transform_phrase(Translator *t, Transform transform);
// The body of a function, given these arguments. `shown` receives the names of its parameters, but
// for those that the caller has set.
Phrase function_body(Translator *t, const JsNode *function, const JsScope *scope,
                     JsArgument *const *arguments, size_t count, const char **shown, SongWant want);
// The name of one of the song's functions, with what it makes of these arguments.
Phrase definition_applied(Translator *t, SongDefinition *definition, JsArgument *const *arguments,
                          size_t count, SongWant want);
// For a function that is given patterns which cannot be seen from here.
JsArgument unseen_argument(void);

// calls.c, controls.c, and the tables of rules

enum { PARAMETERS_MAX = 16 };

// `subject.name(arguments)`, whichever way it was written. There may be no subject.
typedef struct {
    const char *name;
    const JsNode *node;
    const JsNode *dot;   // the member that names it, if it is written as a method
    JsArgument *subject; // or NULL
    const JsNode *const *arguments;
    size_t count;
    const JsScope *scope;
    SongWant want;
} SongCall;

// `subject` is for a call that is written without one, as in `every(2, fast(2))`.
Phrase translate_call(Translator *t, const JsNode *node, const JsScope *scope, JsArgument *subject,
                      SongWant want);
bool is_drawing(const char *name);
// The subject, and the call on the line where it was written.
Phrase chained(Translator *t, const SongCall *call, Phrase subject, const char *text);
// The subject alone, with the call's comments and these marks.
Phrase without_call(Translator *t, const SongCall *call, Phrase subject, const char *marks);
// The same for a call that does nothing in Strudel either, which is kept as a comment.
Phrase call_without_effect(Translator *t, const SongCall *call, Phrase subject, const char *why);

typedef struct CallRule CallRule;
struct CallRule {
    const char *names; // Strudel's, with spaces between
    // A letter for each argument but the pattern: see `plain_argument`. `*` repeats the last.
    // NULL for a pattern, which has no brackets.
    const char *arguments;
    Phrase (*translate)(Translator *t, const SongCall *call, const CallRule *rule);
    const char *ours; // NULL if it is the same
    unsigned traits;
};
enum {
    RULE_MAKES = 1,  // it needs no pattern to work on
    RULE_PASSES = 2, // the values that it is given come out unchanged
    RULE_SETS = 4,   // it sets controls
};
typedef struct {
    const CallRule *rules;
    size_t count;
} CallRules;
extern const CallRules function_rules, joining_rules, number_rules, harmony_rules;

// The call's node, if its arguments are as they were written and so can keep their lines.
const JsNode *argument_list(const SongCall *call);
// An argument as its letter says: n numbers, b truths, c a condition, w words, s a scale, o an
// octave, d a style of voicing, g a gain, or m negated.
Phrase plain_argument(Translator *t, const SongCall *call, size_t index, char letter);
// The call under the rule's name, with these arguments. It has the subject's values, and is chained
// to it if the call has one.
Phrase call_with(Translator *t, const SongCall *call, const CallRule *rule, Phrase subject,
                 const Phrase *arguments);
// The same, where all the arguments are plain.
Phrase plain_call(Translator *t, const SongCall *call, const CallRule *rule, Phrase subject);
// Whether the name is among those of a rule. Letter case matters.
bool name_among(const char *name, const char *names);

// The transform that a pattern picks from an array or a table of them.
Transform picked_transform(Translator *t, const SongCall *pick, const JsNode *selector,
                           const JsNode *list, JsArgument *subject);
// Numbers as the pick of this name takes them, from a list of that length.
Phrase as_choice(Translator *t, const char *pick, Phrase selector, size_t length);

bool is_control(const char *name);
Phrase translate_control(Translator *t, const SongCall *call);
Phrase translate_piano(Translator *t, const SongCall *call, const CallRule *rule);
Phrase translate_as(Translator *t, const SongCall *call, const CallRule *rule);
// Gives bare values to the control that is waiting for them, so that other controls can be set.
Phrase settled(Translator *t, Phrase phrase, SongWant want);
// Rounds degrees up, as Strudel does where we round down.
Phrase as_degrees(Translator *t, Phrase phrase);

// song.c

// Appends the whole piece, with its marks. False if the song has nothing that could be a pattern.
bool song_write(Translator *t, Text *marked);
