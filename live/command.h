// One thing that a performer asks of a running set, such as `goto chorus --at 8`. It may come from
// `send`, OSC, MIDI, the web view, the library or a log. live/verbs.h lists the verbs.
#pragma once
#include "live/version.h"

typedef enum {
    VERB_POKES = 1 << 0,       // it moves tokens
    VERB_EDITS = 1 << 1,       // it makes a new version, which is compiled and checked beforehand
    VERB_BRINGS_TEXT = 1 << 2, // that version has a text of its own, which replaces a waiting one
    VERB_TAKES_NAMES = 1 << 3, // of places or voices, which a waiting edit may be about to add
    VERB_AT_ONCE = 1 << 4,     // it ignores --at
    VERB_UNLOGGED = 1 << 5,    // it is about the player and not the music, and is answered at once
} VerbTrait;

// The word before the path of the file that an `eval` brings.
#define PATH_OPTION "--path"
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
    Strings words; // all but --at and --path: what a log keeps as `do`
    VEC(const char *) operands;
    const char *net; // or NULL
    int64_t count;
    bool json;
    bool keeps_hush; // an `eval` that a hush came after, while it waited
    Rat every;       // it acts on the next multiple of this; zero is at once, and invalid unsaid
    Text text;       // of an `eval`
    char *path;      // the file that the text is from; NULL for the same as the playing one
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
