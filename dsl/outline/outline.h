// Every name in a text and what it stands for, for editors. It comes from the syntax alone, so a
// text with errors has one too, less the statements that could not be read.
#pragma once
#include "engine/base/failure.h"
#include "engine/base/key_set.h"

typedef enum {
    NAME_NET,
    NAME_PLACE,
    NAME_TRANSITION,
    NAME_VOICE,
    NAME_VALUE,
    NAME_FUNCTION,
    NAME_PARAMETER, // or a loop's variable
    NAME_COLOUR,    // bound on an arc; those of one spelling in a net count as one
    NAME_PART,
    NAME_PORT,
    NAME_BUILT_IN,
    NAME_SOUND,
    NAME_KINDS
} NameKind;

typedef struct {
    NameKind kind;
    const char *name;
    uint32_t owner;        // the net or part that it belongs to, or NO_INDEX
    SourceSpan definition; // may be NOWHERE
    SourceSpan scope;      // where it is known, if not everywhere
    bool is_declared;      // by more than an arc
    bool is_stem;          // the start of many names: `kick` of a ring, or `fork` in `fork.{i}`
} Entity;

typedef struct {
    SourceSpan at;
    uint32_t entity;
    NameKind kind; // a stem is a place here and a transition there
    bool declares;
} Mention;

// A name with `*` in it.
typedef struct {
    const char *text;
    NameKind kind;
    uint32_t owner;
} Glob;

// The text from `offset` to the next region belongs to this net or part.
typedef struct {
    uint32_t offset, owner;
} Region;

typedef struct {
    VEC(Entity) entities;
    VEC(Mention) mentions; // in the order of the text, and never overlapping
    VEC(Glob) globs;
    VEC(Region) regions;
    Arena arena;
} Outline;

// `text` is UTF-8, and is read up to its first zero byte.
Outline outline_of(const char *text);
void outline_free(Outline *outline);

// The mention that holds or ends at `offset`, or NULL.
const Mention *outline_mention_at(const Outline *outline, uint32_t offset);
uint32_t outline_owner_at(const Outline *outline, uint32_t offset);

// Whether the function's arguments name places, transitions or voices, and which.
bool function_takes_nodes(const char *function, size_t length, NameKind *kind);
