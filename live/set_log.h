// The log of a set: JSON lines from which `render` plays it again. docs/live.md has the format.
// Here it is only text; the host keeps it in a file or in memory.
#pragma once
#include "audio/sound_journal.h"
#include "live/command.h"

enum { SET_LOG_VERSION = 2 };

extern const char *const SOUND_ORIGIN_NAMES[SOUND_ORIGINS];

// The set lasted `frames`. If it was stopped early, it faded over `fade_frames` from `fade_from`.
typedef struct {
    int64_t frames, fade_from, fade_frames;
} SetEnding;

typedef struct {
    const char *folder;    // that it is kept in, absolute and ending with a slash; or NULL
    const char *recording; // the sound file beside it, or NULL
    size_t channels;       // of the sampler's sound
    // Gives the way from that folder to a path, or with no folder the absolute path. It is freed.
    char *(*locate)(const char *folder, const char *path);
    Text lines;  // those that the host has not taken yet
    bool broken; // a line was left out, because it was not UTF-8
} SetLog;

// `start` is the frame of cycle 0, and `end` the cycle given by --cycles, or invalid.
void set_log_begin(SetLog *log, const Source *source, const SourceOptions *options, int64_t rate,
                   int64_t start, Rat end);
void set_log_add(SetLog *log, const LiveCommand *command, Rat at, int64_t frame);
void set_log_add_sound(SetLog *log, const JournalEntry *entry);
// Appends the last line.
void set_log_write_ending(Text *out, SetEnding ending);

typedef struct {
    LiveCommand command;
    Rat at;
    int64_t frame;
} LoggedCommand;

typedef struct {
    Source source; // not compiled yet
    SourceOptions options;
    char *path;   // the source's
    char *folder; // that the log was written in, and that its relative paths start from; or NULL
    int64_t rate, start;
    size_t channels;
    Rat end;
    VEC(LoggedCommand) commands;
    SoundJournal sounds;
    SetEnding ending;
} LoggedSet;

bool is_set_log(const char *path);
// `name` is for messages, and must outlive the set, which must be freed even if this fails.
bool logged_set_parse(LoggedSet *set, const char *name, const Text *log, Text *messages);
void logged_set_free(LoggedSet *set);
