// Warnings about desk controls that reach more notes than they seem to, or none.
#pragma once
#include "dsl/assemble/draft.h"

void warn_of_the_desk(Loader *loader);
