// One thing that a performer asks of a running set, such as `goto chorus --at 8`. It may come from
// `send`, OSC, MIDI, the web view, the library or a log. live/verbs.h lists the verbs.
#pragma once
#include "live/version.h"

typedef enum {
    VERB_POKES = 1 << 0,       // it moves tokens
    VERB_EDITS = 1 << 1,       // it makes a new version, which is compiled and checked beforehand
    VERB_BRINGS_TEXT = 1 << 2, // it comes with a text, which the sender has read
    VERB_TAKES_NAMES = 1 << 3, // of places or voices, which a waiting edit may be about to add
    VERB_AT_ONCE = 1 << 4,     // it ignores --at
    VERB_UNLOGGED = 1 << 5,    // it is about the player and not the music, and is answered at once
    VERB_QUANTIZED = 1 << 6,   // unless told when, it waits for the piece's `!quantize`
    VERB_FADES = 1 << 7,       // it takes --fade
    VERB_RAMPS = 1 << 8,       // it takes --over
    VERB_BRINGS_CODE = 1 << 9, // its operand is an expression
} VerbTrait;

// The variants of the verbs that edit. From EDIT_TEXT on, they change the text.
typedef enum {
    EDIT_UNSET,
    EDIT_SET,
    EDIT_TEXT,
    EDIT_BLOCK,
    EDIT_UNDO,
    EDIT_REDO,
    EDIT_NEXT
} EditKind;

// The word before the path of the file that an `eval` brings.
#define PATH_OPTION "--path"
#define ONCE_VOICE "once"
#define KEEPS_HUSH "--hushed"

typedef struct VerbCall VerbCall;

typedef struct {
    const char *name, *operands;
    bool (*run)(const VerbCall *call);
    unsigned traits;
    int variant;
} Verb;

// It owns all that it points to, but for the verb.
typedef struct {
    const Verb *verb;
    Strings words; // all but --at, --now and --path: what a log keeps as `do`
    VEC(const char *) operands;
    const char *net; // or NULL
    int64_t count;
    bool json, block;
    Rat cycles;      // of a --fade or an --over; zero for none
    bool keeps_hush; // an `eval` that a hush came after, while it waited
    Rat every;       // it acts on the next multiple of this; zero is at once, and invalid unsaid
    Rat within;      // from --in; invalid if it was not given
    Text text;       // of an `eval`
    char *path;      // the file that the text is from; NULL for the same as the playing one
    UsedFiles files; // those that were read for that text
    // All that an edit is to play, and the file that it is from; see edit_resolve.
    Text whole;
    char *whole_path;
    UsedFiles whole_files;
    // An edit's version, once it is compiled, and the number of the one that was playing then.
    Version *compiled;
    uint64_t compiled_against;
} LiveCommand;

void command_free(LiveCommand *command);
// Appends its words.
void command_write(Text *out, const LiveCommand *command);
void command_keep_hush(LiveCommand *command);

static inline bool command_is(const LiveCommand *command, VerbTrait trait) {
    return command->verb->traits & trait;
}

static inline EditKind edit_kind(const LiveCommand *edit) {
    return edit->block ? EDIT_BLOCK : (EditKind)edit->verb->variant;
}
static inline bool command_is_edit(const LiveCommand *command, EditKind kind) {
    return command_is(command, VERB_EDITS) && edit_kind(command) == kind;
}
static inline bool command_changes_text(const LiveCommand *command) {
    return command_is(command, VERB_EDITS) && edit_kind(command) >= EDIT_TEXT;
}
