// Plays a logged set again, into files.
#pragma once
#include "app/live/set_log.h"
#include "app/source.h"
#include "io/render/rendering.h"

ExitStatus render_set_log(const Arguments *arguments, const RenderSettings *settings);
