// Runs a render for a person at a terminal: it shows how far the render has got, prints messages as
// they come, and stops tidily at Ctrl-C.
#pragma once
#include "io/render/rendering.h"

// `messages` are those that the score was made with. They are printed and freed.
bool render_with_progress(const Source *source, const Score *score, RenderSettings settings,
                          Text *messages);
