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

static bool same_version(const struct stat *a, const struct stat *b) {
    return a->st_ino == b->st_ino && a->st_size == b->st_size &&
           file_changed_at(a).tv_sec == file_changed_at(b).tv_sec &&
           file_changed_at(a).tv_nsec == file_changed_at(b).tv_nsec;
}

// False if the file changed while it was being read.
static bool take_version(Player *player, const char *path, const struct stat *version,
                         const Text *unless) {
    Text text = {0}, complaint = {0};
    struct stat after;
    Failure failure = {0};
    bool readable =
        file_read(path, &text, &failure) || message_error(&complaint, "%s", failure.message);
    bool steady = stat(path, &after) == 0 && same_version(version, &after);
    if (steady && !readable)
        player_tell(player, text_string(&complaint), false);
    else if (steady && !(unless && VEC_EQUAL(text, *unless)))
        player_request(player, (const char *[]){"eval", PATH_OPTION, path}, 3, &text, NULL);
    VEC_FREE(text);
    VEC_FREE(complaint);
    return steady;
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
    struct stat taken = {0}, seen = {0}, now;
    double seen_at = 0;
    for (; !player_is_closing(player); sleep_seconds(LOOK_SECONDS)) {
        Version *next = find_next_song(player, path, last);
        if (next)
            return next;
        if (stat(path, &now) != 0 || !S_ISREG(now.st_mode) || same_version(&now, &taken))
            continue;
        if (!same_version(&now, &seen)) {
            seen = now;
            seen_at = monotonic_seconds();
            sleep_seconds(STEADY_SECONDS);
        }
        if ((now.st_size > 0 || monotonic_seconds() > seen_at + EMPTY_SECONDS) &&
            take_version(player, path, &now, played)) {
            taken = now;
            played = NULL;
        }
    }
    return NULL;
}

void watch_file(Player *player, const char *path, const Text *played) {
    SongSeen last = {.song = 1};
    for (Version *song = watch_song(player, path, played, &last), *next; song; song = next) {
        next = watch_song(player, song->source.path, &song->source.text, &last);
        version_release(song);
    }
}
