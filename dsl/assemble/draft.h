// A net that is being built, and the functions that run the statements of the notation to add to
// it.
#pragma once
#include "dsl/lower/lower.h"

// Slots of one transition; they are looked up one by one.
enum { VARIABLES_MAX = 1024 };

// A slot of a transition: a name that arcs bind, a `_`, or tokens('p').
typedef struct {
    const Symbol *symbol;
    const char *counted_place;
    const char *name_in_part; // if it came with a part, where it was checked
    bool bound;               // by an input or read arc
    SourceSpan used_at;       // first, if its value is needed anywhere
} Variable;

typedef struct {
    VEC(Variable) variables;
    uint64_t ports; // a bit for each port of the part that it is on
    bool has_priority;
    bool in_ring;
} TransitionDraft;

// A place that `!final` or `!input` names, which the net must have by its end.
typedef struct {
    const char *name;
    SourceSpan at;
    int64_t final_count; // or INPUT_PLACE
} PlaceRequest;

enum { INPUT_PLACE = -1 };

struct Draft {
    Section *section; // NULL in a part
    struct PartDraft *part;
    NetBuilder *builder;
    VEC(TransitionDraft) transitions;
    VEC(bool) declared; // for each place, whether a line of its own has given its tokens
    VEC(PlaceRequest) requests;
    SourceSpan directed[DIRECTIVE_CPS];
    Text name; // scratch
};

// draft.c
Draft draft_new(Loader *loader, const char *name, SourceSpan at);
// The node of that name, added if it is new; NO_INDEX at the limit.
uint32_t draft_place(Loader *loader, Draft *draft, const char *name, SourceSpan at);
uint32_t draft_transition(Loader *loader, Draft *draft, const char *name, SourceSpan at);
// The same for a name as written; NO_INDEX after any error.
uint32_t draft_named_place(Loader *loader, Draft *draft, const Syntax *name);
// Notes that the line at `at` gives this place its tokens, which only one line may.
bool draft_declare(Loader *loader, Draft *draft, uint32_t index, SourceSpan at);
bool draft_arc(Loader *loader, Draft *draft, uint32_t transition, Arc arc);
// A place that must exist by now; else this reports the nearest, and returns NO_INDEX.
uint32_t draft_find_place(Loader *loader, Draft *draft, const char *name, SourceSpan at);
// Frees the draft. The caller owns the net.
Net *draft_finish(Loader *loader, Draft *draft);
// Builds the net unless that is done already.
bool section_build(Loader *loader, Section *section, SourceSpan needed_at);

// statements.c
void run_block(Loader *loader, Draft *draft, const Block *block);
// Calls `turn` with the loop's variables in scope; `value` is the element that they took.
typedef void (*LoopTurn)(Loader *loader, void *context, Value value);
bool run_loop(Loader *loader, const Loop *loop, bool outlives, LoopTurn turn, void *context);

// nodes.c
void run_place(Loader *loader, Draft *draft, const Statement *statement);
void run_chain(Loader *loader, Draft *draft, const Statement *statement);
// Makes it the transition in the loader's context, until `context.draft` is cleared.
void enter_transition(Loader *loader, Draft *draft, uint32_t transition);
// Reports front arcs on places that cannot keep their order; once all feeds are known.
void check_front_arcs(Loader *loader);

// rings.c
void run_ring(Loader *loader, Draft *draft, const Statement *statement);
// Whether some net has a ring of this name. It builds the nets that it must to find out.
bool ring_exists(Loader *loader, const Syntax *name);
// The ring's net, with only the ring heard.
bool ring_reference(Loader *loader, const Syntax *name, Expr *result);

// sections.c
void run_sections(Loader *loader, Draft *draft, const Statement *statement);
// Gives a net the timing and the ending that its sections imply, if it has any.
void sections_finish(Loader *loader, Draft *draft);

// settings.c: for the transition in the loader's context.
void apply_setting(Loader *loader, const Setting *setting);

// variables.c: for the transition in the loader's context.
bool variable_use(Loader *loader, const Syntax *name, Expr *result);
bool variable_count(Loader *loader, const Syntax *call, Expr *result);
bool variable_knob(Loader *loader, const Syntax *call, Expr *result);
// What an input, read or inhibitor arc matches. `binds` is false for an inhibitor.
bool lower_match(Loader *loader, const Syntax *colour, bool binds, Expr *result);
// Checks that what is used is bound, and gives the transition its slots.
void variables_finish(Loader *loader, Draft *draft, uint32_t transition);

// parts/
void run_ports(Loader *loader, Draft *draft, const Statement *statement);
void run_join(Loader *loader, Draft *draft, const Statement *statement);
// For the transition in the loader's context.
void put_on_port(Loader *loader, const Syntax *port);

// directives.c
void run_directive(Loader *loader, Draft *draft, const Statement *statement);

// voices.c: once all nets are built.
// Either its voices and feeds, or its checks, which may name any voice.
void run_postponed(Loader *loader, Section *section, bool checks);
void add_voice(Loader *loader, const char *name, SourceSpan at, const Syntax *pattern);
void add_default_voices(Loader *loader);

// hearing.c: reports nets that hear each other in a circle.
void check_dependencies(Loader *loader);
// Gives a controller to each net that has `!keep` lines. No net may have been run yet.
void keep_rules(Loader *loader);

// warnings.c
void warn_of_the_unmeant(Loader *loader);
// For a value that is to be heard.
void warn_if_signal(Loader *loader, Value value, SourceSpan at);
void warn_of_idle_places(Loader *loader);
