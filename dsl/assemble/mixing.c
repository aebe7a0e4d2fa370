#include "dsl/assemble/mixing.h"

#include "dsl/assemble/draft.h"
#include "engine/pattern/control_search.h"
#include "engine/pattern/functions.h"

static void run_all(Loader *loader, const Statement *statement) {
    Piece *piece = loader->piece;
    Value transform;
    check_names(loader, &statement->value);
    if (!lower_value(loader, &statement->value, &transform))
        return;
    VEC_EACH (voice, piece->voices) {
        Failure failure = {0};
        if (!load_spend(loader, statement->at, 1))
            return;
        if (!transform_apply(piece->store, transform, voice->pattern, statement->value.at,
                             &voice->pattern, &failure)) {
            load_failure(loader, &failure, statement->value.at);
            return;
        }
    }
}

// Its index among the piece's buses. It is added if it is new.
static size_t bus_for(Loader *loader, MixTarget target, uint32_t index, SourceSpan at) {
    Piece *piece = loader->piece;
    size_t voices = 0;
    VEC_EACH (bus, piece->buses) {
        if (bus->target == target && bus->index == index)
            return (size_t)(bus - piece->buses.items);
        voices += bus->target == MIX_VOICE;
    }
    if (target == MIX_VOICE && voices == MIXED_VOICES_MAX)
        load_limit(loader, at, MIXED_VOICES_MAX, "voices with effects of their own");
    VEC_PUSH(piece->buses, (MixBus){target, index, at, .key = NO_INDEX});
    return piece->buses.count - 1;
}

static uint32_t find_voice(Loader *loader, const char *name, SourceSpan at, const char *advice) {
    uint32_t voice = piece_find_voice(loader->piece, name);
    if (voice != NO_INDEX)
        return voice;
    Nearest nearest = {.wanted = name};
    VEC_EACH (each, loader->piece->voices)
        nearest_offer(&nearest, each->name);
    // Voices come and go while one plays, and their `mix` lines must not hold up the edit.
    load_warning(loader, at, "there is no voice '%s'%s", name, suggest(&nearest, advice).text);
    return NO_INDEX;
}

typedef struct {
    Loader *loader;
    MixTarget target;
    uint32_t index;
    SourceSpan at;
    bool of_notes;
    size_t count; // of the desk's controls found
} BusSearch;

static void take_side_chain(BusSearch *search, size_t bus, ControlUse use) {
    Loader *loader = search->loader;
    if (!value_is(use.constant, VALUE_TEXT)) {
        load_error(loader, use.at, "a side chain is one voice's name, as in sidechain('kick')");
        return;
    }
    uint32_t key = find_voice(loader, value_string(use.constant), use.at,
                              ", so nothing turns this down; a voice is named by its `play` line");
    uint32_t *known = &loader->piece->buses.items[bus].key;
    if (*known != NO_INDEX && key != NO_INDEX && *known != key)
        load_error(loader, use.at, "this already has '%s' as its side chain, and can have only one",
                   loader->piece->voices.items[*known].name);
    if (key == NO_INDEX)
        return;
    *known = key;
    bus_for(loader, MIX_VOICE, key, use.at);
}

static void take_control(void *context, ControlUse use) {
    BusSearch *search = context;
    Loader *loader = search->loader;
    bool is_known = use.id != CONTROL_CUSTOM;
    use.at = use.at.length > 0 ? use.at : search->at;
    if (loader->exhausted || (search->of_notes && !(is_known && control_is_only_for_desk(use.id))))
        return;
    search->count++;
    if (!is_known || !control_is(use.id, CONTROL_FOR_DESK)) {
        bool is_level =
            use.id == CONTROL_GAIN || use.id == CONTROL_AMP || use.id == CONTROL_POSTGAIN;
        load_error(loader, use.at, "`%s` works on a note, and not on the desk; %s", use.name,
                   is_level                    ? "write `fader` here"
                   : use.id == CONTROL_DISTORT ? "write `drive` here"
                                               : "put it on a `play` line, or in all(…)");
        return;
    }
    size_t bus = bus_for(loader, search->target, search->index, search->at);
    loader->piece->buses.items[bus].reads_notes |= search->of_notes;
    if (use.id == CONTROL_SIDECHAIN)
        take_side_chain(search, bus, use);
}

static bool find_target(Loader *loader, const Statement *statement, BusSearch *search) {
    if (statement->orbit) {
        int64_t orbit = 0;
        check_names(loader, statement->orbit);
        search->target = MIX_ORBIT;
        bool done = lower_whole(loader, statement->orbit, "an orbit", 0, ORBITS - 1, &orbit);
        search->index = (uint32_t)orbit;
        return done;
    }
    Text buffer = {0};
    const char *name = lower_name(loader, &statement->name, &buffer);
    if (name && strcmp(name, "master") == 0)
        search->target = MIX_MASTER;
    else if (name)
        search->index = find_voice(loader, name, statement->name.at,
                                   " to mix; write a `play` line's name, `orbit N` or `master`");
    if (search->target == MIX_MASTER && piece_find_voice(loader->piece, "master") != NO_INDEX)
        load_error(loader, statement->name.at,
                   "`master` is the whole mix, but a voice has that name too; rename the voice");
    VEC_FREE(buffer);
    return name && search->index != NO_INDEX;
}

static void add_layer(void *bus, Value layer) {
    VEC_PUSH(((MixBus *)bus)->layers, layer);
}

static void run_mix(Loader *loader, const Statement *statement) {
    BusSearch search = {.loader = loader, .at = statement->value.at};
    Value value;
    check_names(loader, &statement->value);
    if (!lower_value(loader, &statement->value, &value) || !find_target(loader, statement, &search))
        return;
    // A transform, such as when(…, djf(0.2)), works on effects that do nothing yet.
    Failure failure = {0};
    if (value_is(value, VALUE_TRANSFORM) &&
        !transform_apply(loader->piece->store, value,
                         pattern_of_control(loader->piece->store, CONTROL_FADER, 1), search.at,
                         &value, &failure)) {
        load_failure(loader, &failure, search.at);
        return;
    }
    if (value_is(value, VALUE_PATTERN))
        pattern_each_control(value, take_control, &search);
    if (search.count == 0) {
        wrong_value(loader, search.at, "what is mixed", "effects, such as fader(0.8).djf(0.3)",
                    value);
        return;
    }
    size_t bus = bus_for(loader, search.target, search.index, search.at);
    pattern_each_layer(loader->piece->store, value, add_layer, &loader->piece->buses.items[bus]);
}

static void run_each(Loader *loader, StatementKind kind, void (*run)(Loader *, const Statement *)) {
    VEC_EACH (section, loader->sections) {
        VEC_EACH (postponed, section->postponed) {
            Definition *scope = postponed->scope;
            loader->context = (Context){.scope = scope, .statement_scope = scope};
            loader->unwinding = false;
            if (postponed->statement->kind == kind && !loader->exhausted)
                run(loader, postponed->statement);
        }
    }
    loader->context = (Context){0};
}

void finish_mixing(Loader *loader) {
    run_each(loader, STATEMENT_ALL, run_all);
    for (uint32_t i = 0; i < loader->piece->voices.count; i++) {
        Voice voice = loader->piece->voices.items[i];
        pattern_each_control(voice.pattern, take_control,
                             &(BusSearch){loader, MIX_VOICE, i, voice.at, .of_notes = true});
    }
    run_each(loader, STATEMENT_MIX, run_mix);
}
