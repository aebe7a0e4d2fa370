// Collects places, transitions and arcs in any order, and compiles them to a Net.
#pragma once
#include "engine/net/net.h"

typedef struct NetBuilder NetBuilder;
typedef VEC(TokenRun) TokenRuns;

// `store` receives the transitions' names, and must outlive the net.
NetBuilder *builder_new(Store *store, const char *name, SourceSpan at);
NetRules *builder_rules(NetBuilder *builder);

// The node of that name, added if it is new. The name is copied.
uint32_t builder_place(NetBuilder *builder, const char *name, SourceSpan at);
uint32_t builder_transition(NetBuilder *builder, const char *name, SourceSpan at);
// The net so far, for names and counts; its transitions have no arcs yet.
const Net *builder_peek(NetBuilder *builder);

// For setting `capacity`, `final_count`, `input` and `feed`. Valid until the next place is added.
Place *builder_edit_place(NetBuilder *builder, uint32_t place);
// Valid until the next transition is added.
Settings *builder_edit_settings(NetBuilder *builder, uint32_t transition);
// The alias is copied.
void builder_set_alias(NetBuilder *builder, bool of_place, uint32_t node, const char *alias);
void builder_add_tokens(NetBuilder *builder, uint32_t place, Value colour, int64_t count);
// Repeated arcs without colours are merged: inputs, reads and outputs add up, and the strictest
// inhibitor holds.
void builder_add_arc(NetBuilder *builder, uint32_t transition, Arc arc);

// Frees the builder. The caller owns the net.
Net *builder_finish(NetBuilder *builder);

// Gives a net that is already built its feed, which may mention nets that were built after it.
void net_set_feed(Net *net, uint32_t place, Value pattern);
