// Warnings about the controls that a piece's voices and transitions set.
#pragma once
#include "dsl/lower/loader.h"

void warn_of_controls(Loader *loader);
