// Where a piece can be played: sound devices and MIDI ports.
#include "app/command.h"
#include "io/device/device.h"
#include "io/midi/port.h"

static void write_device(void *context, const DeviceInfo *device) {
    text_format(context, "%2d  %s (%s, %d channel%s, %.0f Hz)%s\n", device->number, device->name,
                device->system, device->channels, device->channels == 1 ? "" : "s", device->rate,
                device->is_default ? ", the default" : "");
}

// Prints the lines indented under their heading, and empties them.
static void print_section(const char *heading, Text *lines) {
    say(stdout, "%s\n%s", heading, lines->count == 0 ? "  none\n" : "");
    for (const char *line = text_string(lines); *line;) {
        size_t length = strcspn(line, "\n");
        say(stdout, "  %.*s\n", (int)length, line);
        line += length + (line[length] == '\n');
    }
    VEC_FREE(*lines);
}

static ExitStatus run_devices(const Arguments *arguments) {
    if (arguments->operands.count > 0)
        return complain("devices takes no file");
    Text lines = {0};
    Failure failure = {0};
    if (!devices_list(write_device, &lines, &failure))
        return complain("%s", failure.message);
    print_section("sound devices, for play --device", &lines);
    midi_port_list(MIDI_OUTPUT, &lines);
    print_section("MIDI outputs", &lines);
    midi_port_list(MIDI_INPUT, &lines);
    print_section("MIDI inputs", &lines);
    return EXIT_FINE;
}

const Command devices_command = {
    .name = "devices",
    .operands = "",
    .summary = "List the sound devices and MIDI ports",
    .example = "petrichor devices",
    .options = (const Option[]){{0}},
    .run = run_devices,
};
