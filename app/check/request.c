#include "app/check/request.h"

#include "app/check/limits.h"
#include "app/terminal.h"

#include <strings.h>

static bool read_view(Request *request, const Arguments *arguments) {
    static const char *const VIEWS[] = {[VIEW_PLAYED] = "played", [VIEW_ORDERS] = "orders", NULL};
    int view = request->piece->is_model ? VIEW_ORDERS : VIEW_PLAYED;
    request->view_given = argument(arguments, "--under") != NULL;
    bool read = argument_choice(arguments, "--under", VIEWS, &view);
    request->view = (View)view;
    return read;
}

static bool refuse_reduction(const char *name, size_t length) {
    Text names = {0};
    for (size_t i = 0; REDUCTION_NAMES[i]; i++)
        text_format(&names, "%s, ", REDUCTION_NAMES[i]);
    complain("--reduce takes %sor none, joined by commas; not `%.*s`", text_string(&names),
             (int)length, name);
    VEC_FREE(names);
    return false;
}

static bool read_reductions(Request *request, const char *list) {
    request->forbidden = list ? ~0U : 0;
    if (!list || strcasecmp(list, "none") == 0)
        return true;
    do {
        list += strspn(list, ", ");
        size_t length = strcspn(list, ", "), i = 0;
        while (REDUCTION_NAMES[i] && (strlen(REDUCTION_NAMES[i]) != length ||
                                      strncasecmp(REDUCTION_NAMES[i], list, length) != 0))
            i++;
        if (!REDUCTION_NAMES[i])
            return refuse_reduction(list, length);
        request->forbidden &= ~(1U << i);
        list += length;
    } while (*list);
    // These two reach a coloured net only through its unfolding.
    if (~request->forbidden & (REDUCE_SYMMETRY | REDUCE_STUBBORN))
        request->forbidden &= ~(unsigned)REDUCE_UNFOLDING;
    return true;
}

static bool read_progress(Request *request, const char *text) {
    if (!text && request->forbidden != 0 && !(request->forbidden & REDUCE_SWEEP))
        complain("--reduce sweep needs a measure, such as --progress 'tokens(done)'");
    else if (text && request->view != VIEW_ORDERS)
        complain("--progress is for a search of all orders; add --under orders");
    else
        return !text || request_read_progress(request, text);
    return false;
}

static bool read_net(Request *request, const char *name) {
    Nearest nearest = {.wanted = name};
    for (uint32_t i = 0; name && i < request->piece->nets.count; i++) {
        if (strcmp(request->piece->nets.items[i]->name, name) == 0)
            request->only_net = i;
        nearest_offer(&nearest, request->piece->nets.items[i]->name);
    }
    if (!name || request->only_net != NO_INDEX)
        return true;
    if (nearest.best)
        complain("there is no net `%s`; did you mean `%s`?", name, nearest.best);
    else
        complain("there is no net `%s`", name);
    return false;
}

static void take_own_checks(Request *request) {
    Piece *piece = request->piece;
    for (size_t i = 0; i < piece->checks.count; i++) {
        const Check *check = &piece->checks.items[i];
        VEC_PUSH(request->properties,
                 (Property){arena_format(&piece->arena, "%zu", i + 1), check->text, check->net,
                            check->under_orders ? VIEW_ORDERS : VIEW_PLAYED, check->formula,
                            false});
    }
}

bool request_read(Request *request, const Source *source, const Arguments *arguments) {
    *request = (Request){
        .piece = source->piece,
        .count = argument(arguments, "--count"),
        .deadlock = argument(arguments, "--deadlock"),
        .sound = argument(arguments, "--sound"),
        .formulas = argument(arguments, "--ctl") || argument(arguments, "--props"),
        .limits_given = argument(arguments, "--budget") || argument(arguments, "--memory"),
        .only_net = NO_INDEX,
    };
    if (request_is_whole(request))
        take_own_checks(request);
    if (read_view(request, arguments) && read_net(request, argument(arguments, "--net")) &&
        read_reductions(request, argument(arguments, "--reduce")) &&
        read_progress(request, argument(arguments, "--progress")) &&
        limits_read(arguments, &request->effort) && request_read_formulas(request, arguments))
        return true;
    request_free(request);
    return false;
}

void request_free(Request *request) {
    VEC_FREE(request->properties);
    VEC_FREE(request->measures);
}
