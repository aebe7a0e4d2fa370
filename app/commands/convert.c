#include "app/midi_conversion.h"
#include "app/output.h"
#include "app/song_conversion.h"
#include "app/source.h"
#include "app/terminal.h"
#include "dsl/models/petri_writer.h"
#include "dsl/models/pnml_writer.h"

static const Option options[] = {
    {"-o", "OUT", "a .pnml file for a piece, a .petri file for the rest, or - for standard output"},
    {"--force", NULL, "replace OUT even if it is a .petri file"},
    {"--learn", "ORDER", "turn a MIDI file into nets that improvise, remembering 1 to 8 notes"},
    {0},
};

static ExitStatus check_output_name(const char *path, bool from_model) {
    if (!is_one_of(path_ending(path), from_model ? ".pnml .xml .cpn" : ".petri .cpn"))
        return EXIT_FINE;
    return complain("a %s converts to %s, so `%s` has the wrong ending",
                    from_model ? "model" : "piece", from_model ? ".petri" : ".pnml", path);
}

// What plain PNML lacks and would change the answers of a tool that ignores our part of the file.
static void warn_of_hidden_behaviour(const Net *net) {
    bool capacities = false, queues = false;
    for (uint32_t p = 0; p < net->place_count; p++) {
        capacities |= net->places[p].capacity != NO_CAPACITY;
        queues |= net->places[p].fifo;
    }
    if (queues)
        warn("other tools will take the front arcs of net `%s` for ordinary arcs", net->name);
    if (capacities)
        warn("other tools will not see the capacities of net `%s`", net->name);
    if (!net_is_place_transition(net))
        warn("other tools will not see the colours, guards and inputs of net `%s`", net->name);
}

static ExitStatus write_as_pnml(Text *out, const Source *source, const Arguments *arguments) {
    if (source->used.list.count > 0) {
        Failure failure = {0};
        failure_set(&failure, source->used.list.items[0].used_at,
                    "PNML carries one text, so it cannot keep a `use`; paste that file in");
        return source_report_failure(source, &failure);
    }
    VEC_EACH (net, source->piece->nets) {
        if ((*net)->place_count + (*net)->transition_count == 0)
            return complain("net `%s` is empty, so there is nothing to convert", (*net)->name);
        warn_of_hidden_behaviour(*net);
    }
    if (source->piece->nets.count == 0)
        return complain("%s has no net, so there is nothing to convert", source->name);
    VEC(const char *) definitions = {0};
    for (size_t i = 0; i < arguments->options.count; i++)
        if (strcmp(arguments->options.items[i].option->name, "-D") == 0)
            VEC_PUSH(definitions, arguments->options.items[i].value);
    LoadOptions loaded_with = {.definitions = definitions.items,
                               .definition_count = definitions.count};
    Failure failure = {0};
    pnml_write(out, source->piece, text_string(&source->text), loaded_with, &failure);
    VEC_FREE(definitions);
    return failure.failed ? source_report_failure(source, &failure) : EXIT_FINE;
}

static ExitStatus check_it_loads(const Text *text) {
    Diagnostics diagnostics = {0};
    Piece *piece = load_piece(text->items, text->count, (LoadOptions){0}, &diagnostics);
    VEC_EACH (each, diagnostics.list)
        if (each->severity == SEVERITY_ERROR)
            complain("the notation cannot say this net: %s", each->message);
    diagnostics_free(&diagnostics);
    if (!piece)
        return EXIT_BAD_INPUT;
    piece_free(piece);
    return EXIT_FINE;
}

static ExitStatus write_as_petri(Text *out, const Source *source) {
    Origin origin = {0};
    Diagnostics already_shown = {0};
    if (strstr(text_string(&source->text), "petrichor"))
        piece_free(load_model_with_origin(source->text.items, source->text.count, &origin,
                                          &already_shown));
    diagnostics_free(&already_shown);
    ExitStatus status = EXIT_FINE;
    if (origin.text.count > 0 && !origin.edited) {
        text_add(out, origin.text.items);
    } else {
        VEC_EACH (net, source->piece->nets)
            if (!net_is_place_transition(*net))
                status =
                    complain("net `%s` is coloured, and the notation has no colour sets, "
                             "multiset terms or time stamps; `check` and `draw` read it as it is",
                             (*net)->name);
        if (status == EXIT_FINE) {
            petri_write(out, source->piece, &origin);
            status = check_it_loads(out);
        }
    }
    origin_free(&origin);
    return status;
}

static ExitStatus run(const Arguments *arguments) {
    const char *path = argument(arguments, "-o");
    if (!path)
        return complain("say where to write, as in `-o net.pnml`");
    if (argument(arguments, "--cps") || argument(arguments, "--seed") ||
        argument(arguments, "--samples"))
        return complain(
            "`convert` cannot keep --cps, --seed or --samples; write `!cps`, `!seed` or "
            "`!samples` in the piece");
    if (input_is_midi(arguments))
        return convert_midi(arguments, path);
    if (input_is_song(arguments, path))
        return convert_song(arguments, path);
    Source source;
    if (!source_open(&source, arguments))
        return EXIT_BAD_INPUT;
    Text out = {0};
    ExitStatus status = check_output_name(path, source.piece->is_model);
    if (status == EXIT_FINE)
        status = source.piece->is_model ? write_as_petri(&out, &source)
                                        : write_as_pnml(&out, &source, arguments);
    if (status == EXIT_FINE &&
        !write_output(path, &source, argument(arguments, "--force"), out.items, out.count))
        status = EXIT_BAD_INPUT;
    VEC_FREE(out);
    source_close(&source);
    return status;
}

const Command convert_command = {
    .name = "convert",
    .operands = "IN -o OUT",
    .summary = "Turn a Strudel song, MIDI file or PNML net into a piece, or a piece into PNML",
    .example = "petrichor convert drawn.pnml -o drawn.petri",
    .options = options,
    .reads_piece = true,
    .run = run,
};
