// A piece as it was written, before any name is resolved or any loop is run. It lives in the
// parser's arena.
#pragma once
#include "engine/net/net.h"
#include "engine/piece/midi_route.h"

#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        const Type *items;                                                                         \
        size_t count;                                                                              \
    }

typedef struct Statement Statement;

// One spelling of an identifier, and what it means wherever no inner scope says otherwise.
typedef struct {
    const char *name;
    const Function *built_in;
    bool bound_by_arc;         // some input, read or inhibitor arc has it as a bare name
    bool has_let;              // in any scope
    const Statement *override; // from -D
    const Statement *part;
    struct Definition *global;
    struct Section *net;
    struct Section *ring_in, *ring_also_in; // nets built so far that have a ring of this name
} Symbol;

typedef enum {
    SYNTAX_ABSENT,
    SYNTAX_BROKEN, // its error has been reported
    SYNTAX_CONSTANT,
    SYNTAX_WORD,     // the name of a place, transition, voice or sound, or a stretch of one
    SYNTAX_TEMPLATE, // such a name with `{…}` in it
    SYNTAX_NAME,
    SYNTAX_GROUP, // in brackets, so that a name on an arc stands for its value
    SYNTAX_TUPLE,
    SYNTAX_OPERATOR,
    SYNTAX_AND,
    SYNTAX_OR,
    SYNTAX_IF,
    SYNTAX_CALL,   // the name, then the arguments
    SYNTAX_METHOD, // the name, the subject, then the arguments
    SYNTAX_LAMBDA, // the parameters, then the body
    SYNTAX_RANGE,
} SyntaxKind;

typedef struct Syntax Syntax;
struct Syntax {
    uint16_t kind;
    uint16_t depth;
    uint32_t count;
    SourceSpan at;
    union {
        Value constant;
        const char *word;
        Symbol *symbol;
        struct {
            const Syntax *items;
            Operator op;
        };
    };
};

typedef LIST(Syntax) SyntaxList;
typedef VEC(Syntax) SyntaxVec;

static inline bool syntax_given(const Syntax *syntax) {
    return syntax->kind != SYNTAX_ABSENT;
}
static inline bool syntax_has_items(const Syntax *syntax) {
    return syntax->kind == SYNTAX_TEMPLATE || syntax->kind >= SYNTAX_GROUP;
}

// `2*p(x)`, in a sum of places.
typedef struct {
    ArcKind kind; // as it would be before a transition
    SourceSpan at;
    Syntax place;
    const Syntax *weight, *colour; // may be NULL
    bool front;                    // `>p`
} Term;

typedef LIST(Term) Side;

typedef enum {
    SETTING_GUARD,
    SETTING_DURATION,
    SETTING_DELAY,
    SETTING_WEIGHT,
    SETTING_EMIT,
    SETTING_COMBINATOR,
    SETTING_PRIORITY,
    SETTING_OVERLAP,
    SETTING_PORT,
} SettingKind;

typedef struct {
    SettingKind kind;
    Combinator combinator;
    SourceSpan at;
    Syntax value;
} Setting;

typedef LIST(Setting) SettingList;

// `-[ t … ]-> outputs`
typedef struct {
    Syntax name;
    SettingList settings;
    Side after;
} ChainStep;

// `3*#60`; either half may be absent.
typedef struct {
    Syntax count, colour;
} TokenGroup;

typedef struct {
    const Statement *items;
    size_t count;
    size_t let_count;
    bool outlives; // it holds a statement that is finished only once the nets are built
} Block;

// `for variable in values`
typedef struct {
    Syntax variable; // a name, or a tuple of them
    Syntax values;
} Loop;

typedef enum { WIRING_PART, WIRING_SERIES, WIRING_BESIDE, WIRING_LOOP } WiringKind;

// Subnets put together. With a loop, its one item is repeated.
typedef struct Wiring Wiring;
struct Wiring {
    WiringKind kind;
    SourceSpan at;
    LIST(Wiring) items;
    const Loop *loop;
    Syntax part, label;
    SyntaxList arguments;
};

typedef enum {
    DIRECTIVE_TIMING,
    DIRECTIVE_GRID,
    DIRECTIVE_CONFLICT,
    DIRECTIVE_SEED,
    DIRECTIVE_FINAL,
    DIRECTIVE_INPUT,
    DIRECTIVE_MIDI,
    DIRECTIVE_CHECK,
    DIRECTIVE_KEEP,
    DIRECTIVE_CPS, // from here on, they are about the whole piece
    DIRECTIVE_BPM,
    DIRECTIVE_SAMPLES,
    DIRECTIVE_QUANTIZE,
    DIRECTIVE_END,
    DIRECTIVE_SOUNDFONT,
    DIRECTIVE_KINDS
} DirectiveKind;

static inline bool directive_has_formula(DirectiveKind kind) {
    return kind == DIRECTIVE_CHECK || kind == DIRECTIVE_KEEP;
}

// Without the `!`.
const char *directive_name(DirectiveKind kind);

typedef enum {
    STATEMENT_HEADER,
    STATEMENT_DIRECTIVE,
    STATEMENT_USE,
    STATEMENT_LET,
    STATEMENT_PLAY,
    STATEMENT_FEED,
    STATEMENT_MIX,
    STATEMENT_ALL,
    STATEMENT_PLACE,
    STATEMENT_CHAIN,
    STATEMENT_RING,
    STATEMENT_SECTIONS,
    STATEMENT_FOR,
    STATEMENT_IF,
    STATEMENT_PART,
    STATEMENT_PORTS,
    STATEMENT_JOIN,
} StatementKind;

// Each number is NULL if it is not given.
typedef struct {
    MidiRoute route; // its source and fields
    const Syntax *first, *last, *channel, *least, *most, *step;
} MidiLine;

struct Statement {
    StatementKind kind;
    SourceSpan at;
    Syntax name;
    // What follows `=`, a condition, a capacity, or a directive's operand. A function is a lambda.
    Syntax value;
    union {
        struct {
            DirectiveKind kind;
            int choice; // a Timing or a Conflict; for a check, whether it is under `orders`
            Side places;
            const MidiLine *midi;
        } directive;
        LIST(TokenGroup) tokens;
        struct {
            Side before;
            LIST(ChainStep) links;
        } chain;
        SettingList ring_settings;
        struct {
            LIST(ChainStep) list; // each has a name and settings
            size_t loop;          // the one that follows the last, or `list.count` if none does
        } sections;
        const Syntax *orbit; // in `mix orbit N`; NULL in any other `mix`
        struct {
            const Loop *loop;
            const Block *body, *otherwise;
        } control;
        struct {
            SyntaxList parameters;
            const Block *body; // or else it is made of other parts
            const Wiring *wiring;
        } part;
        struct {
            bool right;
            SyntaxList names;
        } ports;
    };
};

static inline bool statement_shapes_net(const Statement *statement) {
    return statement->kind == STATEMENT_PLACE || statement->kind == STATEMENT_CHAIN ||
           statement->kind == STATEMENT_RING || statement->kind == STATEMENT_FEED ||
           statement->kind == STATEMENT_JOIN || statement->kind == STATEMENT_SECTIONS;
}
