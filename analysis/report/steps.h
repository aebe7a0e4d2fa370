// The stages in which a state-space report is made, for the files of this folder.
#pragma once
#include "analysis/report.h"

// One that knows nothing yet.
SpaceReport report_blank(const Net *net);

// Reports on a net without taking it apart.
SpaceReport report_whole(const ReportOptions *options);

// A report of the net without its colours, for one whose own search has not ended; blank if it has
// no skeleton. That report can fill in whatever colours cannot change.
SpaceReport report_uncoloured(const ReportOptions *options, const Space *probe);
void report_take_uncoloured(SpaceReport *report, const SpaceReport *uncoloured, const Net *net);

// The same for a net that search_is_joint accepts.
SpaceReport report_fed(const ReportOptions *options);

// What fires, and whether the net can die or go on, as far as the space shows.
void report_behaviour(SpaceReport *report, Space *space);

// What the states seen so far say about bounds; exact if they are all there are.
void report_bounds(SpaceReport *report, Space *space);

// What can be said of liveness from a complete space in which places fall from many.
void report_liveness_at_worst(SpaceReport *report, Space *space);

// Liveness, home markings and fairness, from a complete space that behaves exactly as the net does.
void report_cycles(SpaceReport *report, Space *space);
