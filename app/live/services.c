#include "app/live/services.h"

#include "app/command.h"
#include "app/live/display.h"
#include "app/live/file_watch.h"
#include "app/live/midi_in.h"
#include "app/live/remote.h"
#include "app/live/socket.h"
#include "app/live/socket_server.h"
#include "system/thread.h"

#include <unistd.h>

bool services_open(Services *services, const Arguments *arguments) {
    *services = (Services){.socket = -1, .osc = -1};
    const char *midi = argument(arguments, "--midi-in");
    int64_t port = 0;
    Failure failure = {0};
    if (!argument_integer(arguments, "--listen", 1, UINT16_MAX, &port) ||
        (port > 0 && (services->osc = osc_listen((int)port)) < 0))
        return false;
    if (midi && !(services->midi = midi_port_open(MIDI_INPUT, midi, &failure)))
        return refuse("%s", failure.message);
    return (services->socket = socket_listen(argument(arguments, "--socket"),
                                             &services->socket_path, arguments->messages)) >= 0;
}

static void *run_queue(void *services) {
    player_serve_queue(((Services *)services)->player);
    return NULL;
}

static void *run_checks(void *services) {
    player_serve_checks(((Services *)services)->player);
    return NULL;
}

static void *run_leader(void *services) {
    player_serve_leader(((Services *)services)->player);
    return NULL;
}

static void *run_terminal(void *services) {
    serve_terminal(((Services *)services)->player);
    return NULL;
}

static void *run_socket(void *context) {
    const Services *services = context;
    serve_socket(services->player, services->socket,
                 services->watched ? services->watched->path : NULL);
    return NULL;
}

static void *run_watcher(void *context) {
    const Services *services = context;
    watch_file(services->player, services->watched->path, &services->watched->text);
    return NULL;
}

static void *run_osc(void *context) {
    const Services *services = context;
    serve_osc(services->player, services->osc);
    return NULL;
}

static void *run_midi(void *context) {
    const Services *services = context;
    serve_midi(services->player, services->midi);
    return NULL;
}

void services_start(Services *services, Player *player, const Source *watched) {
    services->player = player;
    services->watched = watched;
    void *(*const jobs[])(void *) = {run_queue,
                                     run_checks,
                                     run_leader,
                                     run_terminal,
                                     run_socket,
                                     watched ? run_watcher : NULL,
                                     services->osc >= 0 ? run_osc : NULL,
                                     services->midi ? run_midi : NULL};
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        if (jobs[i])
            VEC_PUSH(services->threads, thread_start(jobs[i], services));
}

void services_stop(Services *services) {
    VEC_EACH (thread, services->threads)
        pthread_join(*thread, NULL);
    VEC_FREE(services->threads);
}

void services_close(Services *services) {
    if (services->socket >= 0) {
        unlink(services->socket_path.items);
        close(services->socket);
    }
    if (services->osc >= 0)
        close(services->osc);
    if (services->midi)
        midi_port_close(services->midi);
    VEC_FREE(services->socket_path);
}
