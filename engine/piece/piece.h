// A loaded piece: nets, voices and tempo. It never changes, so any thread may read it.
#pragma once
#include "engine/net/net.h"
#include "engine/piece/midi_route.h"
#include "engine/piece/mix.h"

typedef struct {
    const char *name;
    SourceSpan at;
    Value pattern;
} Voice;

// A cycle is a bar of four beats.
enum { BPM_PER_CPS = 240 };

typedef struct Formula Formula;

// A `!check` line, or a `!keep` line, which is judged like one.
typedef struct {
    uint32_t net;
    bool under_orders;
    const char *text;
    SourceSpan at;
    const Formula *formula;
    bool kept;
} Check;

typedef struct Piece {
    const char *text; // what source spans point into
    VEC(Net *) nets;
    VEC(Voice) voices; // with no `play` line, one for each net, named after it
    VEC(MixBus) buses; // those that have effects, and side chains
    VEC(Check) checks;
    VEC(MidiRoute) midi_routes;
    VEC(const char *) sample_folders; // as written
    Rat cps, quantize;
    // A pattern of tempi, of which `cps` is the first; or BLACK. See piece_tempo.h.
    Value tempo;
    bool tempo_is_bpm;
    uint32_t end_net; // the net named by `!end`, or NO_INDEX
    bool has_play_lines;
    bool is_model; // read from another tool's file: it has orders, but no run of its own
    Store *store;
    Arena arena; // strings, expressions and formulas
} Piece;

// An empty piece with the default tempo.
Piece *piece_new(void);
void piece_free(Piece *piece);
// For whoever replaces its voices, which the buses know by number.
void piece_drop_buses(Piece *piece);

// Gives a piece that has no net an empty one, which has ended, for formulas about its voices.
void piece_add_blank_net(Piece *piece);

bool net_has_input(const Net *net);
// Whether it has an emit, or a token that is a pattern.
bool net_makes_sound(const Net *net);
// Whether one of its nets does, or it has a `play` line.
bool piece_makes_sound(const Piece *piece);

// NO_INDEX if there is none.
uint32_t piece_find_net(const Piece *piece, const char *name);
uint32_t piece_find_voice(const Piece *piece, const char *name);
