// The state of one load, shared by the files that work out expressions (lower/) and those that run
// statements (assemble/). A function here that returns false has reported why, or has met something
// whose error was reported earlier.
#pragma once
#include "dsl/syntax/parser.h"
#include "dsl/used_files.h"
#include "engine/net/builder.h"
#include "engine/piece/piece.h"

// Each is far above what music or a model needs, and is met within a second and 256 MB.
enum {
    LOOP_TURNS_MAX = 2000000,
    LOAD_STEPS_MAX = 12000000, // a statement or an operation is a step
    LOAD_DEPTH_MAX = 4000,     // of expressions within calls within `let`s, for the stack's sake
    LOAD_BYTES_MAX = 96 << 20, // of values and expressions
    NODES_MAX = 500000,        // places and transitions in one piece
    ARCS_MAX = 1500000,
    NAME_LENGTH_MAX = 1000,
    NETS_MAX = 1000,
    VOICES_MAX = 1000,
};

typedef enum { STAGE_UNSEEN, STAGE_WORKING, STAGE_READY, STAGE_FAILED } LoadStage;
typedef enum { ROLE_LET, ROLE_LOOP, ROLE_PARAMETER } NameRole;

// What a name stands for. A `let` is worked out when first needed, so order does not matter. The
// definitions in force are a chain from the innermost outwards; top-level ones hang on their
// Symbol.
typedef struct Definition Definition;
struct Definition {
    const Symbol *symbol;
    SourceSpan at;
    Definition *outer;
    NameRole role;
    LoadStage stage;
    bool global;
    unsigned calls_in_progress;
    const Syntax *syntax;
    const UserFunction *compiled;
    Expr value;
};

static inline bool is_function(const Definition *definition) {
    return definition->syntax && definition->syntax->kind == SYNTAX_LAMBDA;
}

// A statement that may mention any net, and so waits until all are built.
typedef struct {
    const Statement *statement;
    Definition *scope;
    uint32_t place; // that a `feed` fills
} Postponed;

// The statements under one `#petri`.
typedef struct Section {
    const char *name;
    SourceSpan at;
    Block block;
    uint32_t index; // among the piece's nets, or NO_INDEX if it declares nothing
    LoadStage stage;
    Net *net;
    Value value;
    VEC(Postponed) postponed;
} Section;

typedef struct Draft Draft;

// Where the expression being worked out stands.
typedef struct {
    Definition *scope;
    Definition *statement_scope; // for naming the loop variables in a message
    Draft *draft;                // set only within a transition's expression
    uint32_t transition;
    bool sees_variables; // the transition's; a function that it calls does not
    bool reads_knobs;    // cc(n) is a number here, and not a signal
} Context;

typedef struct {
    Piece *piece;
    const UsedFiles *used; // may be NULL
    Parser parser;
    Reporter reporter;
    Arena scratch;
    Budget budget;
    Context context;
    unsigned depth, stand_ins;
    bool unwinding; // from the limit on depth, as far as the next statement
    bool exhausted; // some other limit was met, and nothing more is done
    size_t turns, nodes, arcs, bytes_of_text;
    VEC(Section) sections;
    VEC(Definition *) lets; // those that may not have been worked out yet
    KeySet voice_names;
    SourceSpan directed[DIRECTIVE_KINDS]; // where each of the piece's directives was last given
    const Statement *tempo_line;          // that is yet to be worked out
} Loader;

// Both add the values of the loop variables. The first returns false.
bool load_error(Loader *loader, SourceSpan at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void load_warning(Loader *loader, SourceSpan at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Reports and clears a failure, at `otherwise` if it has no place of its own. Returns false.
bool load_failure(Loader *loader, Failure *failure, SourceSpan otherwise);
// Reports that there are more than `limit` of `what`, and ends the load. Returns false.
bool load_limit(Loader *loader, SourceSpan at, int limit, const char *what);
bool load_spend(Loader *loader, SourceSpan at, int64_t steps);

// Whether a name appears in a statement that could not be read, which may have declared it.
bool may_be_in_broken_line(const Loader *loader, const char *name, size_t length);
unsigned line_of(const Loader *loader, SourceSpan at);
