#include "app/live/crew.h"

#include "app/live/display.h"
#include "app/live/file_watch.h"
#include "app/live/remote.h"
#include "app/live/socket.h"
#include "app/live/socket_server.h"
#include "app/terminal.h"
#include "system/thread.h"

#include <unistd.h>

bool crew_open(Crew *crew, const Arguments *arguments) {
    *crew = (Crew){.socket = -1, .osc = -1};
    const char *midi = argument(arguments, "--midi-in");
    int64_t port = 0;
    Failure failure = {0};
    if (!argument_integer(arguments, "--listen", 1, UINT16_MAX, &port) ||
        (port > 0 && (crew->osc = osc_listen((int)port)) < 0))
        return false;
    if (midi && !(crew->midi = midi_port_open(MIDI_INPUT, midi, &failure)))
        return refuse("%s", failure.message);
    return (crew->socket = socket_listen(argument(arguments, "--socket"), &crew->socket_path)) >= 0;
}

static void *run_terminal(void *crew) {
    serve_terminal(((Crew *)crew)->stage);
    return NULL;
}

static void *run_socket(void *context) {
    const Crew *crew = context;
    serve_socket(crew->stage, crew->socket);
    return NULL;
}

static void *run_watcher(void *context) {
    const Crew *crew = context;
    watch_file(crew->stage, crew->watched->path, &crew->watched->text);
    return NULL;
}

static void *run_osc(void *context) {
    const Crew *crew = context;
    serve_osc(crew->stage, crew->osc);
    return NULL;
}

static void *run_midi(void *context) {
    const Crew *crew = context;
    serve_midi(crew->stage, crew->midi);
    return NULL;
}

void crew_start(Crew *crew, LiveStage *stage, const Source *watched) {
    crew->stage = stage;
    crew->watched = watched;
    void *(*const jobs[])(void *) = {run_terminal, run_socket, watched ? run_watcher : NULL,
                                     crew->osc >= 0 ? run_osc : NULL, crew->midi ? run_midi : NULL};
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        if (jobs[i])
            VEC_PUSH(crew->threads, thread_start(jobs[i], crew));
}

void crew_stop(Crew *crew) {
    VEC_EACH (thread, crew->threads)
        pthread_join(*thread, NULL);
    VEC_FREE(crew->threads);
}

void crew_close(Crew *crew) {
    if (crew->socket >= 0) {
        unlink(crew->socket_path.items);
        close(crew->socket);
    }
    if (crew->osc >= 0)
        close(crew->osc);
    if (crew->midi)
        midi_port_close(crew->midi, MIDI_INPUT);
    VEC_FREE(crew->socket_path);
}
