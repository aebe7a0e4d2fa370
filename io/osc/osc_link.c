#include "io/osc/osc_link.h"

#include "engine/base/text.h"
#include "system/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { PORT_MAX = 65535 };

struct OscLink {
    int socket;
    struct sockaddr_storage receiver;
    socklen_t receiver_size; // 0 if the socket is connected
    Text name;
    int error;
    struct timespec wall_reading; // the wall clock at this monotonic time
    double monotonic_reading;
};

static bool is_digits(const char *text) {
    return *text && text[strspn(text, "0123456789")] == '\0';
}

static bool split_address(const char *address, const char *default_port, Text *host,
                          const char **port) {
    const char *colon = strrchr(address, ':'), *bracket = strrchr(address, ']');
    bool has_port = colon && (!bracket || colon > bracket);
    *port = is_digits(address) ? address : has_port ? colon + 1 : default_port;
    size_t length = is_digits(address) ? 0 : has_port ? (size_t)(colon - address) : strlen(address);
    bool bracketed = length >= 2 && address[0] == '[' && address[length - 1] == ']';
    if (length == 0)
        text_add(host, "127.0.0.1");
    else
        text_append(host, address + bracketed, bracketed ? length - 2 : length);
    long number = *port && is_digits(*port) ? strtol(*port, NULL, 10) : 0;
    return number >= 1 && number <= PORT_MAX;
}

// If the address is on loopback, sets `own` to a free port there.
static bool loopback_for(const struct addrinfo *found, struct sockaddr_storage *own) {
    memcpy(own, found->ai_addr, found->ai_addrlen);
    if (found->ai_family == AF_INET6) {
        struct sockaddr_in6 *six = (struct sockaddr_in6 *)own;
        six->sin6_port = 0;
        return IN6_IS_ADDR_LOOPBACK(&six->sin6_addr);
    }
    struct sockaddr_in *four = (struct sockaddr_in *)own;
    bool local = ntohl(four->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
    four->sin_port = 0;
    four->sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return local;
}

static bool open_socket(OscLink *link, const struct addrinfo *found) {
    link->socket = socket(found->ai_family, SOCK_DGRAM, 0);
    if (link->socket < 0 || fcntl(link->socket, F_SETFL, O_NONBLOCK) != 0 ||
        fcntl(link->socket, F_SETFD, FD_CLOEXEC) != 0)
        return false;
    struct sockaddr_storage own;
    if (!loopback_for(found, &own))
        return connect(link->socket, found->ai_addr, found->ai_addrlen) == 0;
    // Not connected, because SuperCollider may answer from another of its ports.
    memcpy(&link->receiver, found->ai_addr, found->ai_addrlen);
    link->receiver_size = found->ai_addrlen;
    return bind(link->socket, (struct sockaddr *)&own, found->ai_addrlen) == 0;
}

static bool reach(OscLink *link, const char *host, const char *port, Failure *failure) {
    struct addrinfo *all, hints = {.ai_socktype = SOCK_DGRAM, .ai_flags = AI_NUMERICSERV};
    int error = getaddrinfo(host, port, &hints, &all);
    if (error != 0)
        return failure_set(failure, NOWHERE, "cannot find the host '%s': %s", host,
                           gai_strerror(error));
    // SuperCollider listens on IPv4 alone, and `localhost` is often ::1 first.
    const struct addrinfo *found = all;
    while (found && found->ai_family != AF_INET)
        found = found->ai_next;
    text_format(&link->name, strchr(host, ':') ? "[%s]:%s" : "%s:%s", host, port);
    if (!open_socket(link, found ? found : all))
        failure_set(failure, NOWHERE, "cannot send to %s: %s", link->name.items, strerror(errno));
    freeaddrinfo(all);
    return !failure->failed;
}

OscLink *osc_link_open(const char *address, const char *default_port, Failure *failure) {
    OscLink *link = NEW(OscLink, 1);
    link->socket = -1;
    Text host = {0};
    const char *port;
    bool opened = split_address(address, default_port, &host, &port)
                      ? reach(link, text_string(&host), port, failure)
                      : failure_set(failure, NOWHERE,
                                    "'%s' is not an address: write HOST:PORT, with a port from 1 "
                                    "to %d",
                                    address, PORT_MAX);
    VEC_FREE(host);
    if (opened)
        return link;
    osc_link_close(link);
    return NULL;
}

void osc_link_close(OscLink *link) {
    if (link->socket >= 0)
        close(link->socket);
    VEC_FREE(link->name);
    free(link);
}

const char *osc_link_name(const OscLink *link) {
    return link->name.items;
}

static void send_packet(OscLink *link, void *bytes, size_t size) {
    const struct sockaddr *to = link->receiver_size ? (struct sockaddr *)&link->receiver : NULL;
    ssize_t sent = sendto(link->socket, bytes, size, 0, to, link->receiver_size);
    // A connected socket reports an earlier packet's refusal instead of sending this one.
    if (sent < 0 && errno == ECONNREFUSED)
        sent = sendto(link->socket, bytes, size, 0, to, link->receiver_size);
    if (sent < 0 && errno != ECONNREFUSED && link->error == 0)
        link->error = errno;
    free(bytes);
}

void osc_link_send(OscLink *link, const char *path, lo_message message) {
    size_t size;
    void *bytes = lo_message_serialise(message, path, NULL, &size);
    send_packet(link, bytes, size);
    lo_message_free(message);
}

// One pair of readings serves until the wall clock is stepped, so that timetags have no jitter.
static void read_clocks(OscLink *link) {
    const double step_min = 0.001;
    struct timespec wall;
    double before = monotonic_seconds();
    clock_gettime(CLOCK_REALTIME, &wall);
    double after = monotonic_seconds();
    double passed = (double)(wall.tv_sec - link->wall_reading.tv_sec) +
                    (double)(wall.tv_nsec - link->wall_reading.tv_nsec) / 1e9;
    double expected = link->monotonic_reading + passed;
    if (expected < before - step_min || expected > after + step_min) {
        link->wall_reading = wall;
        link->monotonic_reading = (before + after) / 2;
    }
}

static lo_timetag timetag_at(OscLink *link, double when) {
    const int64_t seconds_from_1900_to_1970 = 2208988800;
    read_clocks(link);
    double seconds = when - link->monotonic_reading + (double)link->wall_reading.tv_nsec / 1e9;
    double whole = floor(seconds);
    return (lo_timetag){
        (uint32_t)(link->wall_reading.tv_sec + seconds_from_1900_to_1970 + (int64_t)whole),
        (uint32_t)fmin((seconds - whole) * 0x1p32, UINT32_MAX)};
}

void osc_link_send_at(OscLink *link, const char *path, lo_message message, double when) {
    lo_bundle bundle = lo_bundle_new(timetag_at(link, when));
    lo_bundle_add_message(bundle, path, message);
    size_t size;
    void *bytes = lo_bundle_serialise(bundle, NULL, &size);
    send_packet(link, bytes, size);
    lo_bundle_free_recursive(bundle);
}

bool osc_link_heard(OscLink *link, const char *path) {
    enum { PACKETS_MAX = 64, PATH_BYTES_MAX = 128 };
    bool heard = false;
    char start[PATH_BYTES_MAX];
    ssize_t size;
    for (int i = 0; i < PACKETS_MAX && (size = recv(link->socket, start, sizeof start, 0)) >= 0;
         i++)
        heard |= (size_t)size > strlen(path) && memcmp(start, path, strlen(path) + 1) == 0;
    return heard;
}

int osc_link_error(const OscLink *link) {
    return link->error;
}
