#include "views/live/witness_steps.h"

#include "live/json_text.h"
#include "views/draw/exploration.h"
#include "views/draw/snapshot.h"

// The search shares the machine with the music. Nobody steps through more than this by hand.
enum { SEARCH_BYTES = 256 << 20, STEPS_MAX = 400, MARKED_PLACES_MAX = 2000 };

static void write_firings(Text *out, const Net *net, const TraceStep *step) {
    VEC_EACH (firing, *step) {
        text_add(out, firing == step->items ? "{\"transition\":" : ",{\"transition\":");
        write_json_string(out, net->transitions[firing->transition].name);
        text_add(out, ",\"binding\":");
        write_json_string(out, firing->binding);
        text_add(out, "}");
    }
}

// Each marking comes from the firing rule's replay of the steps up to it.
static void write_steps(Text *out, Trace *trace, const Search *search) {
    size_t count = trace->steps.count;
    trace->loop_length = 0;
    for (size_t taken = 0; trace->exists && taken <= MIN_OF(count, STEPS_MAX); taken++) {
        trace->steps.count = taken;
        if (!trace_replay(trace, search))
            break;
        text_add(out, taken == 0 ? "{\"fired\":[" : ",{\"fired\":[");
        if (taken > 0)
            write_firings(out, search->net, &trace->steps.items[taken - 1]);
        text_add(out, "],\"marking\":");
        write_json_marking(out, &trace->reached, MARKED_PLACES_MAX);
        text_add(out, ",\"colours\":");
        write_json_colours(out, &trace->reached);
        text_add(out, "}");
    }
    trace->steps.count = count;
}

static bool pose(CheckRequest *request, uint32_t net, const char *question) {
    for (View view = VIEW_PLAYED; view <= VIEW_ORDERS; view++) {
        if (strcmp(question, view_name(view)) == 0) {
            request->view = view;
            return request->view_given = true;
        }
    }
    VEC_EACH (check, request->piece->checks) {
        if (check->net == net && strcmp(check->text, question) == 0) {
            VEC_PUSH(request->properties,
                     (Property){.text = check->text,
                                .net = net,
                                .view = check->under_orders ? VIEW_ORDERS : VIEW_PLAYED,
                                .formula = check->formula});
            return request->formulas = true;
        }
    }
    return false;
}

bool write_witness_steps(Text *out, Piece *piece, const char *net, const char *question) {
    CheckRequest request = {
        .piece = piece, .only_net = piece_find_net(piece, net), .effort = {.bytes = SEARCH_BYTES}};
    if (request.only_net == NO_INDEX || !pose(&request, request.only_net, question))
        return false;
    Exploration exploration = explore_net(&request, request.only_net);
    Trace *trace = &exploration.trace;
    text_add(out, "{\"finding\":");
    write_json_string(out, text_string(&exploration.finding));
    text_format(out, ",\"isFault\":%s,\"length\":%zu,\"loop\":%zu,\"steps\":[",
                exploration.is_fault ? "true" : "false", trace->steps.count, trace->loop_length);
    write_steps(out, trace, &exploration.space->search);
    text_add(out, "]}");
    exploration_free(&exploration);
    VEC_FREE(request.properties);
    return true;
}
