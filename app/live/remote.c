#include "app/live/remote.h"

#include "app/terminal.h"
#include "live/command_parser.h"

#include <arpa/inet.h>
#include <errno.h>
#include <lo/lo.h>
#include <poll.h>
#include <unistd.h>

enum {
    PACKET_BYTES_MAX = 65536,
    BUNDLE_DEPTH_MAX = 8,
    BUNDLE_HEADER_BYTES = 16,
    GLANCE_MILLISECONDS = 20
};

int osc_listen(int port) {
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int descriptor = socket(AF_INET, SOCK_DGRAM, 0);
    if (descriptor >= 0 && bind(descriptor, (struct sockaddr *)&address, sizeof address) == 0)
        return descriptor;
    complain("cannot listen on 127.0.0.1:%d: %s", port, strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    return -1;
}

static bool add_word(Strings *words, char type, lo_arg *argument) {
    Text word = {0};
    if (type == LO_STRING || type == LO_SYMBOL)
        text_add(&word, (const char *)argument); // liblo aligns it for less than the union
    else if (type == LO_TRUE || type == LO_FALSE)
        text_add(&word, type == LO_TRUE ? "true" : "false");
    else if (lo_is_numerical_type((lo_type)type))
        text_format(&word, type == LO_FLOAT ? "%.6Lg" : "%.15Lg",
                    lo_hires_val((lo_type)type, argument));
    else
        return false;
    VEC_PUSH(*words, word.items);
    return true;
}

// Any local user can send a packet, so none may bring code, or end or read the performance.
static bool is_only_a_poke(const LiveCommand *command, Text *complaint) {
    if (command_is(command, VERB_BRINGS_TEXT | VERB_BRINGS_CODE | VERB_UNLOGGED))
        return message_error(complaint, "`%s` cannot be asked for by OSC", command->verb->name);
    const char *value = command->operands.count > 1 ? command->operands.items[1] : "0";
    bool literal = rat_valid(rat_parse(value, strlen(value))) || strcmp(value, "true") == 0 ||
                   strcmp(value, "false") == 0;
    if (strcmp(command->verb->name, "set") == 0 &&
        (!literal || strchr(command->operands.items[0], '=')))
        return message_error(complaint, "by OSC, `set` takes a name and a number, true or false");
    return !command_is(command, VERB_POKES) || !strpbrk(value, "#'\"(\\\n") ||
           message_error(complaint, "by OSC, a colour is a number or a plain word");
}

static void dispatch_message(Player *player, uint8_t *packet, size_t size) {
    lo_message message = lo_message_deserialise(packet, size, NULL);
    if (!message)
        return;
    Strings words = {0};
    strings_add(&words, path_name((const char *)packet));
    Text complaint = {0};
    LiveCommand command = {0};
    bool fine = true;
    for (int i = 0; fine && i < lo_message_get_argc(message); i++)
        fine =
            add_word(&words, lo_message_get_types(message)[i], lo_message_get_argv(message)[i]) ||
            message_error(&complaint, "OSC arguments must be numbers or strings");
    fine = fine &&
           command_parse(&command, (const char *const *)words.items, words.count, &complaint) &&
           is_only_a_poke(&command, &complaint);
    if (fine)
        player_request(player, (const char *const *)words.items, words.count, NULL, NULL);
    else
        player_tell(player, text_string(&complaint), false);
    command_free(&command);
    VEC_FREE(complaint);
    strings_free(&words);
    lo_message_free(message);
}

static void dispatch(Player *player, uint8_t *packet, size_t size, int depth) {
    if (size < BUNDLE_HEADER_BYTES || memcmp(packet, "#bundle", sizeof "#bundle") != 0) {
        dispatch_message(player, packet, size);
        return;
    }
    uint32_t length;
    for (size_t at = BUNDLE_HEADER_BYTES; depth < BUNDLE_DEPTH_MAX && at + sizeof length <= size;
         at += length) {
        memcpy(&length, packet + at, sizeof length);
        at += sizeof length;
        if ((length = ntohl(length)) > size - at || length % sizeof length != 0)
            return;
        dispatch(player, packet + at, length, depth + 1);
    }
}

void osc_dispatch(Player *player, uint8_t *packet, size_t size) {
    dispatch(player, packet, size, 0);
}

void serve_osc(Player *player, int descriptor) {
    uint8_t *packet = NEW(uint8_t, PACKET_BYTES_MAX);
    while (!player_is_closing(player)) {
        ssize_t size = poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, GLANCE_MILLISECONDS) > 0
                           ? recv(descriptor, packet, PACKET_BYTES_MAX, 0)
                           : 0;
        if (size > 0)
            osc_dispatch(player, packet, (size_t)size);
    }
    free(packet);
}
