// The steps of a survey.
#pragma once
#include "analysis/survey.h"

// One that knows nothing yet.
Survey survey_blank(const Net *net);

// Surveys a net without taking it apart.
Survey survey_whole(const SurveyOrder *order);

// What the states seen so far say about bounds; exact if they are all there are.
void survey_bounds(Survey *survey, Space *space);

// Liveness, home markings and fairness, from a complete space that behaves exactly as the net does.
void survey_cycles(Survey *survey, Space *space);
