#include "app/midi_conversion.h"

#include "app/output.h"
#include "app/source.h"
#include "app/terminal.h"
#include "views/transcribe/transcribe.h"

static const char MIDI_ENDINGS[] = ".mid .midi .smf .kar .rmi";

bool input_is_midi(const Arguments *arguments) {
    return argument(arguments, "--learn") ||
           (arguments->operands.count > 0 &&
            is_one_of(path_ending(arguments->operands.items[0]), MIDI_ENDINGS));
}

static bool read_song(Source *source, MidiSong *song) {
    Failure failure = {0};
    if (!read_whole_file(source->path ? source->path : "-", &source->text))
        return false;
    if (midi_file_read((const uint8_t *)source->text.items, source->text.count, song, &failure))
        return true;
    return failure.at.length > 0
               ? refuse("%s, byte %u: %s", source->name, failure.at.offset, failure.message)
               : refuse("%s: %s", source->name, failure.message);
}

static void warn_of_skipped(const Source *source, unsigned skipped) {
    static const char *const NAMES[] = {"the sustain pedal", "pitch bends",
                                        "controllers such as volume and pan",
                                        "changes of instrument within a track"};
    Text list = {0};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (skipped >> i & 1)
            text_format(&list, "%s%s", list.count > 0 ? "; " : "", NAMES[i]);
    if (list.count > 0)
        warn("%s has more than notes, and this is left out: %s", source->name, list.items);
    VEC_FREE(list);
}

static bool options_suit(const Arguments *arguments, const char *path, int64_t *order) {
    if (arguments->operands.count != 1 || argument(arguments, "-e") || argument(arguments, "-D"))
        return refuse("give one MIDI file and no -e or -D, as in `convert tune.mid -o tune.petri`");
    if (is_one_of(path_ending(path), MIDI_ENDINGS) ||
        is_one_of(path_ending(path), ".pnml .xml .cpn"))
        return refuse("a MIDI file converts to .petri, so `%s` has the wrong ending", path);
    return argument_integer(arguments, "--learn", 1, LEARN_ORDER_MAX, order);
}

ExitStatus convert_midi(const Arguments *arguments, const char *path) {
    int64_t order = 0;
    if (!options_suit(arguments, path, &order))
        return EXIT_BAD_INPUT;
    const char *input = arguments->operands.items[0];
    bool is_piped = strcmp(input, "-") == 0;
    Source source = {.name = is_piped ? "<stdin>" : input, .path = is_piped ? NULL : input};
    MidiSong song = {0};
    Text out = {0};
    bool done = read_song(&source, &song);
    if (done) {
        if (order > 0)
            transcribe_style(&out, &song, (unsigned)order);
        else
            transcribe_notes(&out, &song);
        warn_of_skipped(&source, song.skipped);
        done = write_output(path, &source, argument(arguments, "--force"), out.items, out.count);
    }
    VEC_FREE(out);
    midi_song_free(&song);
    VEC_FREE(source.text);
    return done ? EXIT_FINE : EXIT_BAD_INPUT;
}
