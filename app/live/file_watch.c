// It looks rather than listens: that works on every system and file system, follows links and
// renames with no special cases, and costs a few microseconds a time.
#include "app/live/file_watch.h"

#include "dsl/messages.h"
#include "system/clock.h"
#include "system/file.h"
#include "system/platform.h"

#include <jansson.h>

#define LOOK_SECONDS 0.003
// A new version must stand this long, in case more of it is still being written.
#define STEADY_SECONDS 0.001
// An editor that saves in place empties the file first. That must not be taken for the new piece.
#define EMPTY_SECONDS 0.5
// A piece may use a hundred files.
enum { LOOKS_PER_LOOK_AT_USED = 4 };

typedef struct {
    struct stat taken, seen;
    double seen_at;
} FileState;

typedef struct {
    FileState state;
    uint64_t round; // the last in which it was looked at
    bool is_known;  // what it holds is what the player was last given
} UsedState;

typedef struct {
    Player *player;
    const char *path;
    FileState state;
    bool was_refused;
    UsedFiles wanted; // by the last save, if that was refused; mending one of them may mend it
    KeySet used_paths;
    VEC(UsedState) used; // numbered as the paths are
    uint64_t round;
} Watcher;

static bool same_version(const struct stat *a, const struct stat *b) {
    return a->st_ino == b->st_ino && a->st_size == b->st_size &&
           file_changed_at(a).tv_sec == file_changed_at(b).tv_sec &&
           file_changed_at(a).tv_nsec == file_changed_at(b).tv_nsec;
}

// True if a new version has been read whole. One that cannot be read is only complained of.
static bool read_if_saved(Player *player, const char *path, FileState *state, Text *text) {
    struct stat now, after;
    if (stat(path, &now) != 0 || !S_ISREG(now.st_mode) || same_version(&now, &state->taken))
        return false;
    if (!same_version(&now, &state->seen)) {
        state->seen = now;
        state->seen_at = monotonic_seconds();
        sleep_seconds(STEADY_SECONDS);
    }
    if (now.st_size == 0 && monotonic_seconds() <= state->seen_at + EMPTY_SECONDS)
        return false;
    Failure failure = {0};
    bool readable = file_read_regular(path, text, &failure);
    if (stat(path, &after) != 0 || !same_version(&now, &after))
        return false;
    state->taken = now;
    if (!readable) {
        Text complaint = {0};
        message_error(&complaint, "%s", failure.message);
        player_tell(player, text_string(&complaint), false);
        VEC_FREE(complaint);
    }
    return readable;
}

static void note_outcome(Watcher *watcher, bool done, const Text *text, const char *path) {
    used_files_free(&watcher->wanted);
    if (!done)
        watcher->wanted = used_files_gather(text, path, NULL, file_read_regular);
}

static void play_text(Watcher *watcher, const Text *text) {
    watcher->was_refused = !player_request(
        watcher->player, (const char *[]){"eval", PATH_OPTION, watcher->path}, 3, text, NULL);
    note_outcome(watcher, !watcher->was_refused, text, watcher->path);
}

// A block with a `use` line has the files read again, and leaves the rest as it is playing.
static void use_again(Watcher *watcher, const Source *playing) {
    SourceSpan at = playing->used.list.items[0].used_at;
    Text line = {0};
    text_append(&line, playing->text.items + at.offset, at.length);
    bool done =
        player_request(watcher->player, (const char *[]){"eval", "--block"}, 2, &line, NULL);
    if (!watcher->was_refused)
        note_outcome(watcher, done, &playing->text, playing->path);
    VEC_FREE(line);
}

static bool any_was_saved(Watcher *watcher, const UsedFiles *files) {
    bool saved = false;
    VEC_EACH (file, files->list) {
        uint32_t number = key_set_add(&watcher->used_paths, file->path, strlen(file->path));
        if (number == watcher->used.count)
            VEC_PUSH(watcher->used, (UsedState){0});
        UsedState *used = &watcher->used.items[number];
        used->is_known &= used->round + 1 >= watcher->round;
        used->round = watcher->round;
        Text text = {0};
        if (read_if_saved(watcher->player, file->path, &used->state, &text))
            saved |= used->is_known || !VEC_EQUAL(text, file->text);
        used->is_known |=
            same_version(&used->state.taken, &used->state.seen) && used->state.seen_at > 0;
        VEC_FREE(text);
    }
    return saved;
}

static void look_at_used(Watcher *watcher) {
    Version *version = player_version(watcher->player);
    const Source *playing = &version->source;
    watcher->round++;
    bool is_heard = any_was_saved(watcher, &playing->used);
    bool is_wanted = any_was_saved(watcher, &watcher->wanted);
    bool retries = watcher->was_refused && (is_heard || is_wanted);
    Text text = {0};
    if (retries && file_read_regular(watcher->path, &text, &(Failure){0}))
        play_text(watcher, &text);
    if (playing->used.list.count > 0 &&
        (retries ? watcher->was_refused && is_heard : is_heard || is_wanted))
        use_again(watcher, playing);
    VEC_FREE(text);
    version_release(version);
}

typedef struct {
    json_int_t song;
    uint64_t version; // the last that was looked at
} SongSeen;

// The playing version, if a `next` has brought it from another file; else NULL.
static Version *find_next_song(Player *player, const char *path, SongSeen *last) {
    Version *version = player_version(player);
    bool is_elsewhere = version->number != last->version && version->source.path &&
                        strcmp(version->source.path, path) != 0;
    json_int_t song = last->song;
    last->version = version->number;
    if (is_elsewhere) {
        Text text = {0};
        player_status(player, true, &text);
        json_t *status = json_loads(text_string(&text), 0, NULL);
        last->song = json_integer_value(json_object_get(status, "song"));
        json_decref(status);
        VEC_FREE(text);
    }
    if (last->song != song)
        return version;
    version_release(version);
    return NULL;
}

// Returns the next song, or NULL once the player is closing.
static Version *watch_song(Player *player, const char *path, const Text *played, SongSeen *last) {
    Version *next = NULL;
    Watcher watcher = {.player = player, .path = path};
    for (uint64_t looks = 0; !player_is_closing(player); looks++, sleep_seconds(LOOK_SECONDS)) {
        if ((next = find_next_song(player, path, last)))
            break;
        Text text = {0};
        if (read_if_saved(player, path, &watcher.state, &text)) {
            if (!(played && VEC_EQUAL(text, *played)))
                play_text(&watcher, &text);
            played = NULL;
        }
        VEC_FREE(text);
        if (looks % LOOKS_PER_LOOK_AT_USED == 0)
            look_at_used(&watcher);
    }
    used_files_free(&watcher.wanted);
    key_set_free(&watcher.used_paths);
    VEC_FREE(watcher.used);
    return next;
}

void watch_file(Player *player, const char *path, const Text *played) {
    SongSeen last = {.song = 1};
    for (Version *song = watch_song(player, path, played, &last), *next; song; song = next) {
        next = watch_song(player, song->source.path, &song->source.text, &last);
        version_release(song);
    }
}
