#include "dsl/assemble/draft.h"

#include "engine/pattern/functions.h"

Draft draft_new(Loader *loader, const char *name, SourceSpan at) {
    return (Draft){.builder = builder_new(loader->piece->store, name, at)};
}

static bool count_node(Loader *loader, SourceSpan at) {
    return ++loader->nodes <= NODES_MAX ||
           load_limit(loader, at, NODES_MAX, "places and transitions");
}

uint32_t draft_place(Loader *loader, Draft *draft, const char *name, SourceSpan at) {
    uint32_t place = builder_place(draft->builder, name, at);
    if (place < draft->declared.count)
        return place;
    VEC_PUSH(draft->declared, false);
    return count_node(loader, at) ? place : NO_INDEX;
}

uint32_t draft_transition(Loader *loader, Draft *draft, const char *name, SourceSpan at) {
    uint32_t transition = builder_transition(draft->builder, name, at);
    if (transition < draft->transitions.count)
        return transition;
    VEC_PUSH(draft->transitions, (TransitionDraft){0});
    return count_node(loader, at) ? transition : NO_INDEX;
}

uint32_t draft_named_place(Loader *loader, Draft *draft, const Syntax *name) {
    const char *spelt = lower_name(loader, name, &draft->name);
    return spelt ? draft_place(loader, draft, spelt, name->at) : NO_INDEX;
}

bool draft_declare(Loader *loader, Draft *draft, uint32_t index, SourceSpan at) {
    Place *place = builder_edit_place(draft->builder, index);
    if (!draft->declared.items[index]) {
        draft->declared.items[index] = true;
        place->at = at;
        return true;
    }
    if (!report_is_wanted(&loader->reporter, SEVERITY_ERROR, at))
        return false;
    if (place->at.offset == at.offset)
        return load_error(loader, at,
                          "'%s' is declared again on each turn; put the loop's variable in its "
                          "name, as in p.{i}, or move this line out of the loop",
                          place->name);
    return load_error(loader, at, "'%s' was declared on line %u; give all its tokens there",
                      place->name, line_of(loader, place->at));
}

bool draft_arc(Loader *loader, Draft *draft, uint32_t transition, Arc arc) {
    builder_add_arc(draft->builder, transition, arc);
    return ++loader->arcs <= ARCS_MAX || load_limit(loader, arc.at, ARCS_MAX, "arcs");
}

uint32_t draft_find_place(Loader *loader, Draft *draft, const char *name, SourceSpan at) {
    const Net *net = builder_peek(draft->builder);
    uint32_t place = net_find_place(net, name);
    if (place != NO_INDEX || !report_is_wanted(&loader->reporter, SEVERITY_ERROR, at) ||
        may_be_in_broken_line(loader, name, strlen(name)))
        return place;
    Nearest nearest = {.wanted = name};
    for (uint32_t i = 0; i < net->place_count; i++)
        nearest_offer(&nearest, net->places[i].name);
    load_error(loader, at, "'%s' has no place '%s'%s", net->name, name,
               suggest(&nearest, "; declare it, or mention it on an arc").text);
    return NO_INDEX;
}

static void grant_request(Loader *loader, Draft *draft, const PlaceRequest *request) {
    uint32_t index = draft_find_place(loader, draft, request->name, request->at);
    if (index == NO_INDEX)
        return;
    Place *place = builder_edit_place(draft->builder, index);
    if (request->final_count == INPUT_PLACE) {
        place->input = true;
        return;
    }
    place->final_count = MIN_OF(place->final_count + request->final_count, TOKENS_MAX);
    if (place->final_count > place->capacity)
        load_warning(loader, request->at,
                     "the net can never end, as '%s' holds at most %s; lower this count",
                     place->name, rat_text(rat_int(place->capacity)).text);
}

Net *draft_finish(Loader *loader, Draft *draft) {
    const Expr *one_grid = expr_kept(
        loader, expr_constant(loader, value_number(builder_rules(draft->builder)->grid), NOWHERE));
    for (uint32_t i = 0; i < draft->transitions.count; i++) {
        Settings *settings = builder_edit_settings(draft->builder, i);
        if (draft->transitions.items[i].in_ring && !settings->duration)
            settings->duration = one_grid;
        variables_finish(loader, draft, i);
    }
    sections_finish(loader, draft);
    VEC_EACH (request, draft->requests)
        grant_request(loader, draft, request);
    VEC_FREE(draft->transitions);
    VEC_FREE(draft->declared);
    VEC_FREE(draft->requests);
    VEC_FREE(draft->name);
    return builder_finish(draft->builder);
}

static void warn_of_idle_directives(Loader *loader, const Draft *draft) {
    for (DirectiveKind kind = 0; kind < DIRECTIVE_CPS; kind++)
        if (draft->directed[kind].length > 0 && loader->parser.broken.count == 0)
            load_warning(loader, draft->directed[kind],
                         "!%s applies to one net, and none is declared here; move it below that "
                         "net's #petri line",
                         directive_name(kind));
}

bool section_build(Loader *loader, Section *section, SourceSpan needed_at) {
    enum { STACK_OF_A_NET = 10 }; // in levels of expression
    if (section->stage == STAGE_WORKING)
        return load_error(loader, needed_at,
                          "the net '%s' is needed here to build itself; nets can hear each other "
                          "through feed, but not in a circle",
                          section->name);
    if (section->stage == STAGE_READY)
        return true;
    Context around = loader->context;
    loader->context = (Context){0};
    loader->depth += STACK_OF_A_NET;
    section->stage = STAGE_WORKING;
    Draft draft = draft_new(loader, section->name, section->at);
    draft.section = section;
    run_block(loader, &draft, &section->block);
    if (section->index == NO_INDEX)
        warn_of_idle_directives(loader, &draft);
    Net *net = draft_finish(loader, &draft);
    if (section->index == NO_INDEX) {
        net_free(net);
    } else {
        net->piece = loader->piece;
        section->net = loader->piece->nets.items[section->index] = net;
        section->value = net_value(loader->piece->store, net, section->index);
    }
    section->stage = STAGE_READY;
    loader->depth -= STACK_OF_A_NET;
    loader->context = around;
    return true;
}
