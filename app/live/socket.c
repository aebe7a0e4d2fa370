#include "app/live/socket.h"

#include "dsl/messages.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

static const char *chosen_path(const char *wanted) {
    const char *path = wanted ? wanted : getenv("PETRICHOR_SOCKET");
    return path && *path ? path : NULL;
}

// In a shared place such as /tmp, another user could have made the folder first.
static bool find_private_folder(Text *folder, Text *messages) {
    const char *runtime = getenv("XDG_RUNTIME_DIR");
    if (runtime && *runtime && access(runtime, W_OK) == 0)
        text_format(folder, "%s/petrichor", runtime);
    else
        text_format(folder, "/tmp/petrichor-%ld", (long)getuid());
    struct stat found;
    mkdir(folder->items, S_IRWXU);
    return (lstat(folder->items, &found) == 0 && S_ISDIR(found.st_mode) &&
            found.st_uid == getuid() && (found.st_mode & (S_IRWXG | S_IRWXO)) == 0) ||
           message_error(messages,
                         "%s must be a folder that only you can open; remove it, or give --socket",
                         folder->items);
}

// Binds or connects. Leaves errno set when it returns -1.
static int open_at(const char *path, bool listening) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (strlen(path) >= sizeof address.sun_path) {
        errno = ENAMETOOLONG;
        return -1;
    }
    memcpy(address.sun_path, path, strlen(path));
    int descriptor = socket(AF_UNIX, SOCK_STREAM, 0);
    if (descriptor < 0)
        return -1;
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    // Nobody can connect between the binding and the listening, which is when it is made private.
    if (listening ? bind(descriptor, (struct sockaddr *)&address, sizeof address) == 0 &&
                        chmod(path, S_IRUSR | S_IWUSR) == 0 && listen(descriptor, SOMAXCONN) == 0
                  : connect(descriptor, (struct sockaddr *)&address, sizeof address) == 0)
        return descriptor;
    int reason = errno;
    close(descriptor);
    errno = reason;
    return -1;
}

// A player that was killed leaves its socket behind; with `clears`, that is removed.
static bool is_answered(const char *path, bool clears) {
    struct stat found;
    int descriptor = open_at(path, false);
    if (descriptor >= 0)
        close(descriptor);
    else if (clears && errno == ECONNREFUSED && lstat(path, &found) == 0 && S_ISSOCK(found.st_mode))
        unlink(path);
    return descriptor >= 0;
}

// A player that is starting refuses calls too, between binding its socket and listening on it.
static bool is_named_for_the_dead(const char *path) {
    long process = strtol(strrchr(path, '/') + 1, NULL, 10);
    return process > 0 && process <= INT32_MAX && kill((pid_t)process, 0) != 0 && errno == ESRCH;
}

int socket_listen(const char *wanted, Text *path, Text *messages) {
    if (chosen_path(wanted))
        text_add(path, chosen_path(wanted));
    else if (find_private_folder(path, messages))
        text_format(path, "/%ld.sock", (long)getpid());
    else
        return -1;
    if (is_answered(path->items, true)) {
        message_error(messages, "another player is using %s: give this one another --socket",
                      path->items);
        return -1;
    }
    int descriptor = open_at(path->items, true);
    if (descriptor < 0)
        message_error(messages, "cannot make the socket %s: %s", path->items,
                      errno == EADDRINUSE ? "a file is in the way" : strerror(errno));
    return descriptor;
}

static bool find_only_player(Text *path, Text *messages) {
    Text pattern = {0};
    glob_t sockets = {0};
    size_t players = 0;
    bool looked = find_private_folder(&pattern, messages);
    text_add(&pattern, "/*.sock");
    if (looked)
        glob(pattern.items, 0, NULL, &sockets);
    for (size_t i = 0; i < sockets.gl_pathc; i++)
        if (is_answered(sockets.gl_pathv[i], is_named_for_the_dead(sockets.gl_pathv[i])))
            text_format(path, "%s%s", players++ > 0 ? " or " : "", sockets.gl_pathv[i]);
    if (looked && players == 0)
        message_error(messages, "nothing is playing: start `petrichor play FILE` first");
    if (players > 1)
        message_error(messages, "%zu players are running: choose one with --socket %s", players,
                      path->items);
    globfree(&sockets);
    VEC_FREE(pattern);
    return players == 1;
}

int socket_connect(const char *wanted, Text *messages) {
    Text found = {0};
    const char *path = chosen_path(wanted)                  ? chosen_path(wanted)
                       : find_only_player(&found, messages) ? found.items
                                                            : NULL;
    int descriptor = path ? open_at(path, false) : -1;
    if (path && descriptor < 0)
        message_error(messages, "nothing is playing at %s: %s", path, strerror(errno));
    VEC_FREE(found);
    return descriptor;
}
