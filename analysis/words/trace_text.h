// Traces and dead markings in words. Each function appends whole lines to `out`.
#pragma once
#include "analysis/trace.h"
#include "engine/base/text.h"

// A trace's steps, and the marking that they reach.
void write_trace(Text *out, const Net *net, const Trace *trace);
// What each transition is waiting for in a dead marking.
void write_waiting(Text *out, const Marking *marking);

// A list that is cut short when it is long. All zeros is an empty one.
typedef struct {
    Text text;
    size_t count;
} NameList;

void name_list_add(NameList *list, const char *name);
// Appends it after the label, as a line of a section, unless it is empty; and frees it.
void name_list_write(Text *out, const char *label, NameList *list);
