#include "app/errand.h"

#include "engine/base/text.h"
#include "system/clock.h"
#include "system/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// The last is past any errand's limit, and ends one whose player has been killed.
enum { CANCEL_MILLISECONDS = 50, NICENESS = 5, ORPHAN_SECONDS = 60 };

static bool start(Errand *errand) {
    int ends[2], error;
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
        error = errno;
    } else {
        errand->socket = ends[0];
        fcntl(ends[0], F_SETFL, O_NONBLOCK);
        error = spawn_self((const char *[]){"petrichor", ERRAND_WORD, errand->name, NULL}, ends[1],
                           &errand->process);
        close(ends[1]);
        if (error != 0)
            close(ends[0]);
    }
    errand->deadline = monotonic_seconds() + errand->seconds;
    if (error == 0)
        return true;
    errand->process = 0;
    return failure_set(&errand->failure, NOWHERE, "its process did not start: %s", strerror(error));
}

static bool wait_until_ready(Errand *errand, short events) {
    do {
        if (*errand->cancel)
            return failure_set(&errand->failure, NOWHERE, "the player is closing");
        if (monotonic_seconds() > errand->deadline)
            return failure_set(&errand->failure, NOWHERE, "it took more than %g s",
                               errand->seconds);
    } while (poll(&(struct pollfd){errand->socket, events, 0}, 1, CANCEL_MILLISECONDS) <= 0);
    return true;
}

static bool lose(Errand *errand) {
    return failure_set(&errand->failure, NOWHERE, "its process ended without an answer");
}

static bool send_line(Errand *errand, const Text *line) {
    for (size_t sent = 0; sent < line->count;) {
        if (!wait_until_ready(errand, POLLOUT))
            return false;
        ssize_t count = write(errand->socket, line->items + sent, line->count - sent);
        if (count < 0 && errno != EAGAIN)
            return lose(errand);
        sent += (size_t)MAX_OF(count, 0);
    }
    return true;
}

static bool receive_line(Errand *errand, Text *line) {
    char chunk[1 << 14];
    for (line->count = 0; line->count == 0 || VEC_LAST(*line) != '\n';) {
        if (!wait_until_ready(errand, POLLIN))
            return false;
        ssize_t count = read(errand->socket, chunk, sizeof chunk);
        if (count <= 0)
            return lose(errand);
        text_append(line, chunk, (size_t)count);
    }
    return true;
}

json_t *errand_ask(Errand *errand, json_t *question) {
    char *words = json_dumps(question, JSON_COMPACT);
    Text line = {0};
    text_format(&line, "%s\n", words ? words : "");
    json_t *answer = NULL;
    if (!errand->failure.failed && (errand->process || start(errand)) && send_line(errand, &line) &&
        receive_line(errand, &line) && !(answer = json_loadb(line.items, line.count, 0, NULL)))
        lose(errand);
    VEC_FREE(line);
    free(words);
    json_decref(question);
    return answer;
}

void errand_end(Errand *errand) {
    if (!errand->process)
        return;
    kill(errand->process, SIGKILL);
    waitpid(errand->process, NULL, 0);
    close(errand->socket);
    errand->process = 0;
}

void errand_serve(json_t *(*answer)(json_t *question)) {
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
