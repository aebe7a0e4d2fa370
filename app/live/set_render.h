// Plays a logged set again, into files.
#pragma once
#include "app/source.h"
#include "io/render/rendering.h"
#include "live/set_log.h"

ExitStatus render_set_log(const Arguments *arguments, const RenderSettings *asked, bool to_midi);
