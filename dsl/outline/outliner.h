// What the files that make an outline share.
#pragma once
#include "dsl/outline/outline.h"
#include "dsl/syntax/parser.h"

typedef enum {
    NODE_USED,     // in a formula or a function's argument
    NODE_ON_ARC,   // which makes it, if nothing else does
    NODE_DECLARED, // by `p : 1`, or between `-[` and `]->`
    NODE_STEM,     // a ring's name, or the label of a use of a part
} NodeRole;

// A place's or transition's name, which waits until all the stems are known.
typedef struct {
    const char *name; // up to any `{`
    SourceSpan at;    // of that much, without quotes
    bool computed;
    NameKind kind;
    NodeRole role;
    uint32_t owner;        // NO_INDEX if the net cannot be told from the text
    const Syntax *written; // NULL in a formula
} NodeName;

// A function of the piece's that hands an argument on as a name, as `let solo(t) = band.only(t)`.
typedef struct {
    NameKind kind;
    uint32_t owner;
} NameOwner;

// A text that is given to a function of the piece's.
typedef struct {
    uint32_t key; // of the function and the argument's position; it may come to mean a relay
    const Syntax *text;
} PassedText;

typedef struct {
    uint32_t key, hidden;
} Shadow;

typedef struct {
    Outline outline;
    Parser parser;
    KeySet keys;     // a kind, an owner and a name each
    Indices meaning; // the entity that each key stands for now, or NO_INDEX
    Bytes key;
    VEC(Shadow) shadows;
    VEC(NodeName) nodes;
    VEC(NameOwner) relays;
    VEC(PassedText) passed;
    uint32_t owner;
    const Statement *let; // at the top level, while its value is walked
    uint32_t defining;    // its entity, or NO_INDEX
    bool in_transition;
} Outliner;

// outline.c
uint32_t outliner_key(Outliner *outliner, NameKind kind, uint32_t owner, const char *name,
                      size_t length);
// NO_INDEX if there is none.
uint32_t outliner_find(Outliner *outliner, NameKind kind, uint32_t owner, const char *name);
uint32_t outliner_add(Outliner *outliner, NameKind kind, uint32_t owner, const char *name,
                      size_t length);
// Finds it, or else adds it.
uint32_t outliner_entity(Outliner *outliner, NameKind kind, uint32_t owner, const char *name);
void outliner_mention(Outliner *outliner, SourceSpan at, uint32_t entity, bool declares);

// expressions.c
void outline_expression(Outliner *outliner, const Syntax *syntax);
// Hides any other value of that name, until outline_leave is given the earlier `shadows.count`.
void outline_bind(Outliner *outliner, const Syntax *name, NameKind kind, SourceSpan scope);
void outline_leave(Outliner *outliner, size_t shadow_count);
void outline_formula(Outliner *outliner, SourceSpan formula);

// nodes.c
void outline_node(Outliner *outliner, const Syntax *name, NameKind kind, NodeRole role,
                  uint32_t owner);
// Names in the current net that start with the part's stand for the part.
void outline_instance(Outliner *outliner, uint32_t part);
void outline_resolve_nodes(Outliner *outliner);

// statements.c
void outline_piece(Outliner *outliner, const Block *piece);
