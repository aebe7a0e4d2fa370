#include "system/subprocess.h"

#include "engine/base/text.h"
#include "system/clock.h"
#include "system/platform.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// The last is past any subprocess's limit, and ends one whose player has been killed.
enum { CANCEL_MILLISECONDS = 50, NICENESS = 5, ORPHAN_SECONDS = 60 };

static bool start(Subprocess *subprocess) {
    int ends[2], error;
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
        error = errno;
    } else {
        subprocess->socket = ends[0];
        fcntl(ends[0], F_SETFL, O_NONBLOCK);
        error =
            subprocess->is_program
                ? spawn_beside(subprocess->name, ends[1], &subprocess->process)
                : spawn_self((const char *[]){"petrichor", SUBPROCESS_WORD, subprocess->name, NULL},
                             ends[1], &subprocess->process);
        close(ends[1]);
        if (error != 0)
            close(ends[0]);
    }
    subprocess->deadline = monotonic_seconds() + subprocess->seconds;
    if (error == 0)
        return true;
    subprocess->process = 0;
    return failure_set(&subprocess->failure, NOWHERE, "its process did not start: %s",
                       strerror(error));
}

static bool wait_until_ready(Subprocess *subprocess, short events) {
    do {
        if (*subprocess->cancel)
            return failure_set(&subprocess->failure, NOWHERE, "the player is closing");
        if (monotonic_seconds() > subprocess->deadline)
            return failure_set(&subprocess->failure, NOWHERE, "it took more than %g s",
                               subprocess->seconds);
    } while (poll(&(struct pollfd){subprocess->socket, events, 0}, 1, CANCEL_MILLISECONDS) <= 0);
    return true;
}

static bool lose(Subprocess *subprocess) {
    return failure_set(&subprocess->failure, NOWHERE, "its process ended without an answer");
}

static bool send_line(Subprocess *subprocess, const Text *line) {
    for (size_t sent = 0; sent < line->count;) {
        if (!wait_until_ready(subprocess, POLLOUT))
            return false;
        ssize_t count = write(subprocess->socket, line->items + sent, line->count - sent);
        if (count < 0 && errno != EAGAIN)
            return lose(subprocess);
        sent += (size_t)MAX_OF(count, 0);
    }
    return true;
}

static bool receive_line(Subprocess *subprocess, Text *line) {
    char chunk[1 << 14];
    for (line->count = 0; line->count == 0 || VEC_LAST(*line) != '\n';) {
        if (!wait_until_ready(subprocess, POLLIN))
            return false;
        ssize_t count = read(subprocess->socket, chunk, sizeof chunk);
        if (count <= 0)
            return lose(subprocess);
        text_append(line, chunk, (size_t)count);
    }
    return true;
}

json_t *subprocess_ask(Subprocess *subprocess, json_t *question) {
    assert(subprocess->name && subprocess->seconds > 0 && subprocess->cancel);
    char *words = json_dumps(question, JSON_COMPACT);
    Text line = {0};
    text_format(&line, "%s\n", words ? words : "");
    json_t *answer = NULL;
    if (!subprocess->failure.failed && (subprocess->process || start(subprocess)) &&
        send_line(subprocess, &line) && receive_line(subprocess, &line) &&
        !(answer = json_loadb(line.items, line.count, 0, NULL)))
        lose(subprocess);
    VEC_FREE(line);
    free(words);
    json_decref(question);
    return answer;
}

void subprocess_end(Subprocess *subprocess) {
    if (!subprocess->process)
        return;
    kill(subprocess->process, SIGKILL);
    waitpid(subprocess->process, NULL, 0);
    close(subprocess->socket);
    subprocess->process = 0;
}

void subprocess_serve(json_t *(*answer)(json_t *question)) {
    alarm(ORPHAN_SECONDS);
    setpriority(PRIO_PROCESS, 0, MAX_OF(getpriority(PRIO_PROCESS, 0), NICENESS));
    for (json_t *question;
         (question = json_loadf(stdin, JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, NULL));) {
        json_t *reply = answer(question);
        json_dumpf(reply, stdout, JSON_COMPACT);
        putchar('\n');
        fflush(stdout);
        json_decref(reply);
        json_decref(question);
    }
}
