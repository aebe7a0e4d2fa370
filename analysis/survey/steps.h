// The steps of a survey.
#pragma once
#include "analysis/survey.h"

// One that knows nothing yet.
Survey survey_blank(const Net *net);

// Surveys a net without taking it apart.
Survey survey_whole(const SurveyOrder *order);

// A survey of the net without its colours, for one whose own search has not ended; blank if it has
// no skeleton. Taking that outline fills in whatever colours cannot change.
Survey survey_skeleton(const SurveyOrder *order, const Space *probe);
void survey_take_outline(Survey *survey, const Survey *outline, const Net *net);

// What the states seen so far say about bounds; exact if they are all there are.
void survey_bounds(Survey *survey, Space *space);

// What can be said of liveness from a complete space in which places fall from many.
void survey_liveness_at_worst(Survey *survey, Space *space);

// Liveness, home markings and fairness, from a complete space that behaves exactly as the net does.
void survey_cycles(Survey *survey, Space *space);
