#include "app/web/walk.h"

#include "live/json_text.h"
#include "views/draw/exploration.h"
#include "views/draw/snapshot.h"

// The search shares the machine with the music. Nobody steps through more than this by hand.
enum { SEARCH_BYTES = 256 << 20, STEPS_MAX = 400, MARKED_PLACES_MAX = 2000 };
// A search is sized for about a second. The server drops a page that it keeps waiting much longer.
enum { SEARCH_SECONDS_MAX = 18 };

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

static bool write_walk(Text *out, Piece *piece, const char *net, const char *question) {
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

json_t *walk_answer(json_t *question) {
    Source source = {.name = "the piece"};
    const char *text, *net, *asked, *definition;
    size_t length;
    json_t *given;
    Text walk = {0}, messages = {0};
    if (json_unpack(question, "[s%oss]", &text, &length, &given, &net, &asked) != 0)
        return json_array();
    text_append(&source.text, text, length);
    for (size_t i = 0; (definition = json_string_value(json_array_get(given, i))); i++)
        strings_add(&source.definitions, definition);
    bool found =
        source_compile(&source, NULL, &messages) && write_walk(&walk, source.piece, net, asked);
    json_t *answer = json_pack("[s*]", found ? walk.items : NULL);
    source_close(&source);
    VEC_FREE(walk);
    VEC_FREE(messages);
    return answer;
}

bool walk_ask(Text *out, const Source *source, const char *net, const char *question,
              const atomic_bool *cancel) {
    Subprocess subprocess = {
        .name = WALK_SUBPROCESS, .seconds = SEARCH_SECONDS_MAX, .cancel = cancel};
    json_t *definitions = json_array();
    VEC_EACH (definition, source->definitions)
        json_array_append_new(definitions, json_string(*definition));
    json_t *answer =
        subprocess_ask(&subprocess, json_pack("[s%oss]", text_string(&source->text),
                                              source->text.count, definitions, net, question));
    subprocess_end(&subprocess);
    const char *walk = json_string_value(json_array_get(answer, 0));
    bool found = walk;
    if (answer)
        text_add(out, found ? walk : "the piece has no such net or check\n");
    else
        text_format(out, "the search failed: %s\n", subprocess.failure.message);
    json_decref(answer);
    return found;
}
