// The log of a set: JSON lines from which `render` plays it again. docs/live.md has the format.
// Each function complains when it returns false.
#pragma once
#include "app/live/act.h"
#include "system/output_file.h"

enum { SET_LOG_VERSION = 1 };

typedef struct {
    OutputFile file;
    int64_t rate;
    size_t length;  // in bytes, without the last line
    int64_t frames; // what the last line says
    bool failed;
    bool told;      // whether the performer has been shown the complaint
    Text complaint; // lines that say why it failed
} SetLog;

// `start` is the frame of cycle 0, and `end` the cycle given by --cycles, or invalid.
void set_log_begin(SetLog *log, const Source *source, const Arguments *arguments, int64_t rate,
                   int64_t start, Rat end);
void set_log_add(SetLog *log, const Act *act, Rat at, int64_t frame);
// Notes, once a second, how far the set has come, in case it is never finished.
void set_log_reach(SetLog *log, int64_t frame);
// The set lasted `frames`; if it was stopped early, it faded over `fade_frames` from `fade_from`.
bool set_log_finish(SetLog *log, int64_t frames, int64_t fade_from, int64_t fade_frames);
void set_log_free(SetLog *log);

typedef struct {
    Act act;
    Rat at;
    int64_t frame;
} LoggedAct;

typedef struct {
    Source source;       // its piece is not loaded yet
    Arguments arguments; // the -D, --cps and --samples that it was played with
    Strings strings;
    int64_t rate, start, frames, fade_from, fade_frames;
    Rat end;
    VEC(LoggedAct) acts;
} LoggedSet;

bool is_set_log(const char *path);
// Either way it must be freed.
bool logged_set_read(LoggedSet *set, const char *path);
void logged_set_free(LoggedSet *set);
