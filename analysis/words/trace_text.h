// Traces and dead markings in words. Each function appends whole lines to `out`.
#pragma once
#include "analysis/decide.h"
#include "engine/base/text.h"

// A trace's steps, and the marking that they reach.
void write_trace(Text *out, const Net *net, const Trace *trace);
// The same, with only that many steps of a long one.
void write_short_trace(Text *out, const Net *net, const Trace *trace, size_t most);
// What each transition is waiting for in a dead marking.
void write_waiting(Text *out, const Marking *marking);
void write_few_waiting(Text *out, const Marking *marking, size_t most);

// A list that is cut short when it is long. All zeros is an empty one.
typedef struct {
    Text text;
    size_t count;
} NameList;

void name_list_add(NameList *list, const char *name);
// Appends it after the label, as a line of a section, unless it is empty; and frees it.
void name_list_write(Text *out, const char *label, NameList *list);
// The transition's name, after its net's if that is not the trace's own.
void write_firing_name(Text *out, const Net *own, const TraceFiring *firing);
// A line that says so, if the verdict depends on the performer.
void write_performer(Text *out, const Verdict *verdict);
