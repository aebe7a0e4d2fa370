// The General MIDI instruments, by the names that Strudel gives them, and the system's font of
// them.
#pragma once

enum { GM_PROGRAMS = 128 };

const char *gm_name(int program);
// −1 if there is none.
int gm_program(const char *name);
// The font that PETRICHOR_SOUNDFONT names, or else the system's. NULL if there is none.
const char *gm_font_path(void);
