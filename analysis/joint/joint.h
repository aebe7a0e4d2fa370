// The `played` view of a net together with all that bears on a question about it: the nets and
// patterns that feed it, and the nets and voices that a formula names. This says who takes part;
// step.h moves them, and the explorer makes a Space of that. A joint belongs to one thread.
//
// A net with only one performance is read from its run, like any pattern. A net with choices is a
// *member*: it is in the state, and patterns read it through a recording of its present. Patterns
// add the time within their common period.
//
// Some things show only during the search, such as a pattern that looks back. The joint then
// changes its setup and sets `revised`, and the search starts again.
#pragma once
#include "analysis/joint/phase.h"
#include "analysis/space/space.h"
#include "engine/net/recording.h"
#include "engine/piece/performance.h"

typedef enum {
    JOINT_USES_RUNS, // of the nets that have only one performance
    JOINT_SIMULATES, // those are members too, which can be finite where their runs never loop
    JOINT_ONE_RUN,   // every net follows its seed, and nobody pokes
} JointMode;

typedef enum {
    FED_COLOURS_KEPT,
    FED_COLOURS_FORGOTTEN, // where they change nothing, since they would make the states endless
    FED_COLOURS_NEEDED,
} FedColours;

typedef struct JointSetup {
    const Formula *formula; // or NULL for the net as a whole
    JointMode mode;
    bool has_simulated;
    const char *why_one_run;
    FedColours colours;
    Rat period;    // of the patterns that firings carry; invalid if one of those never repeats
    Rat lookback;  // how much of the members' past the patterns read
    Rat tick;      // if valid, there is an instant at each multiple of it, and at no other time
    int64_t slack; // how far past what matters a growing place is counted; zero for no limit
    unsigned revisions;
    bool replaying; // time is not folded into the period
} JointSetup;

// A feed, or a voice's rhythm.
typedef struct {
    Value pattern;
    uint32_t index; // of the fed place, or of the voice
    bool reads_state;
    KeySet cycles; // else its onsets are kept, for each cycle that has been asked for
    VEC(FedTokens) onsets;
} JointPattern;

// What patterns read of a transition's firings.
enum {
    HEARS_TIMES = 1 << 0,
    HEARS_EMIT = 1 << 1,
    HEARS_COLOUR = 1 << 2,
    HEARS_PATTERN = 1 << 3,
    HEARS_FREELY = 1 << 4, // a pattern that it carries runs in absolute time
    HEARS_VALUES = 1 << 5, // and more than that pattern's rhythm matters
};

// A place that may be counted only up to a ceiling; see step.h.
typedef struct {
    uint32_t place;
    int64_t enough; // from this many tokens on, nothing can tell the difference
} Counter;

typedef struct {
    const Net *net;
    uint32_t index; // in the piece; NO_INDEX for a subnet or a variant of one of its nets
    Subnets subnets;
    bool *needed; // for each subnet; the others stand still
    Net closed;   // the net as it is stepped: its fed places are like any other
    Stepper stepper;
    bool is_needed, has_performer;
    bool is_named;       // the question is about it
    bool shows_arrivals; // and about its fed places, so a state shows them before any is taken
    bool forgets_colours;
    VEC(JointPattern) feeds; // by place
    Indices sources;         // the members that its feeds read
    VEC(Counter) counters;

    Net recorded;        // the net as patterns read it
    Run *run;            // of that; NULL if none does
    uint8_t *hears;      // for each transition
    int64_t *read_up_to; // for each place, the most tokens that a pattern can tell apart, or 0
    Indices read_places;
} Member;

typedef struct {
    Search search;
    JointSetup setup;
    bool revised;
    Failure failure;

    VEC(Member *) members; // each after its sources
    size_t own, ending;    // the search's net; the piece's `!end` net, or SIZE_MAX
    VEC(JointPattern) voices;
    bool hears_end; // the formula can tell whether the piece has ended
    bool has_feeds;
    Repeat repeat;             // of all the patterns together
    const char *sampled_since; // why some performances are left out; NULL if none is

    Performance *performance;
    NetSource *sources; // for each net of the piece
    Run **runs;
    KeySet carried; // patterns that members' firings carry, and what stands for each
    VEC(Value) carried_as;
    FedTokens onsets;   // of the last query that read the state
    size_t onset_bytes; // of those that patterns keep
    Arena arena;
} Joint;

// Whether the search needs a joint, with `search->watched` for its formula.
bool search_is_joint(const Search *search);

// `setup` may be NULL. The joint must stay where it is until it is closed.
void joint_open(Joint *joint, const Search *search, const JointSetup *setup);
void joint_close(Joint *joint);
// Takes up a revised setup. Members and states from before are of no further use.
void joint_rebuild(Joint *joint);

// The index of the member that an atom's term is about.
size_t joint_member_of(const Joint *joint, const Formula *atom, size_t term);

// The rest return false, for `return joint_revise(joint)`.
bool joint_revise(Joint *joint);
// The state cannot say what some pattern plays: falls back on the next mode.
bool joint_fall_back(Joint *joint, const char *why);

// Between the files of this folder.
void joint_gather(Joint *joint);
void member_finish(Joint *joint, Member *member);
void member_free(Member *member);
// Its results last until the next one.
Query joint_query(Joint *joint, Budget *budget);
Phase joint_phase_of(Joint *joint, Value pattern);
