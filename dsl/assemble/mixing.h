// `all(f)` and the `mix` lines, which wait until every voice is known.
#pragma once
#include "dsl/lower/loader.h"

void finish_mixing(Loader *loader);
