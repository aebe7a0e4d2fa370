// What the lines that start with `!` do, but for `!check`.
#include "dsl/assemble/midi_routes.h"
#include "dsl/assemble/tempo.h"

static void note_repeat(Loader *loader, SourceSpan *last, const Statement *statement) {
    if (last->length > 0 && last->offset != statement->at.offset &&
        report_is_wanted(&loader->reporter, SEVERITY_WARNING, statement->at))
        load_warning(loader, statement->at, "this replaces what line %u set; keep one of them",
                     line_of(loader, *last));
    *last = statement->at;
}

static void request_places(Loader *loader, Draft *draft, const Statement *statement) {
    bool final = statement->directive.kind == DIRECTIVE_FINAL;
    builder_rules(draft->builder)->has_final |= final;
    draft->directed[statement->directive.kind] = statement->at;
    VEC_EACH (term, statement->directive.places) {
        PlaceRequest request = {.at = term->place.at, .final_count = final ? 1 : INPUT_PLACE};
        if (term->weight && !lower_whole(loader, term->weight, "a number of tokens", 0, WEIGHT_MAX,
                                         &request.final_count))
            continue;
        const char *name = lower_name(loader, &term->place, &draft->name);
        if (!name)
            continue;
        request.name = arena_copy(&loader->scratch, name, strlen(name) + 1, 1);
        VEC_PUSH(draft->requests, request);
        if (++loader->arcs > ARCS_MAX)
            load_limit(loader, term->at, ARCS_MAX, "arcs and mentions of places");
    }
}

static void set_net_rule(Loader *loader, Draft *draft, const Statement *statement) {
    NetRules *rules = builder_rules(draft->builder);
    note_repeat(loader, &draft->directed[statement->directive.kind], statement);
    switch (statement->directive.kind) {
    case DIRECTIVE_TIMING:
        rules->timing = (Timing)statement->directive.choice;
        break;
    case DIRECTIVE_CONFLICT:
        rules->conflict = (Conflict)statement->directive.choice;
        break;
    case DIRECTIVE_GRID:
        lower_positive(loader, &statement->value, "the grid", &rules->grid);
        break;
    default:
        lower_whole(loader, &statement->value, "a seed", -INT64_MAX, INT64_MAX, &rules->seed);
    }
}

static void set_quantize(Loader *loader, const Statement *statement) {
    Value value;
    note_repeat(loader, &loader->directed[DIRECTIVE_QUANTIZE], statement);
    if (!lower_value(loader, &statement->value, &value))
        return;
    if (value_is(value, VALUE_NUMBER) && value.num >= 0)
        loader->piece->quantize = value_rat(value);
    else
        wrong_value(loader, statement->value.at, "!quantize", "a number of cycles, 0 or more",
                    value);
}

static void add_sample_folder(Loader *loader, const Syntax *folder) {
    Value value;
    if (!lower_value(loader, folder, &value))
        return;
    if (value_is(value, VALUE_TEXT))
        VEC_PUSH(loader->piece->sample_folders, value_string(value));
    else
        wrong_value(loader, folder->at, "a folder", "text in single quotes", value);
}

// It goes among the folders, and is told from them by its extension.
static void add_soundfont(Loader *loader, const Syntax *file) {
    Value value;
    if (!lower_value(loader, file, &value))
        return;
    if (value_is(value, VALUE_TEXT) && is_one_of(path_ending(value_string(value)), ".sf2 .sf3"))
        VEC_PUSH(loader->piece->sample_folders, value_string(value));
    else
        wrong_value(loader, file->at, "a SoundFont", "a file whose name ends in .sf2 or .sf3",
                    value);
}

static void set_end(Loader *loader, const Statement *statement) {
    const Symbol *symbol = statement->value.symbol;
    note_repeat(loader, &loader->directed[DIRECTIVE_END], statement);
    if (symbol->net) {
        loader->piece->end_net = symbol->net->index;
        return;
    }
    Nearest nearest = {.wanted = symbol->name};
    VEC_EACH (section, loader->sections)
        if (section->index != NO_INDEX)
            nearest_offer(&nearest, section->name);
    load_error(loader, statement->value.at, "there is no net '%s'%s", symbol->name,
               suggest(&nearest, "; a net is named by its #petri line").text);
}

void run_directive(Loader *loader, Draft *draft, const Statement *statement) {
    if (!draft->section) {
        load_error(loader, statement->at, "a directive cannot stand inside a part; move it out");
        return;
    }
    switch (statement->directive.kind) {
    case DIRECTIVE_FINAL:
    case DIRECTIVE_INPUT:
        request_places(loader, draft, statement);
        break;
    case DIRECTIVE_MIDI:
        request_places(loader, draft, statement);
        add_midi_route(loader, draft, statement);
        break;
    case DIRECTIVE_CPS:
    case DIRECTIVE_BPM:
        note_repeat(loader, &loader->directed[DIRECTIVE_CPS], statement);
        tempo_set(loader, statement);
        break;
    case DIRECTIVE_QUANTIZE:
        set_quantize(loader, statement);
        break;
    case DIRECTIVE_SAMPLES:
        add_sample_folder(loader, &statement->value);
        break;
    case DIRECTIVE_SOUNDFONT:
        add_soundfont(loader, &statement->value);
        break;
    case DIRECTIVE_END:
        set_end(loader, statement);
        break;
    default:
        set_net_rule(loader, draft, statement);
    }
}
