#include "analysis/space/contents.h"

#include "engine/base/hash.h"

// What is remembered of bindings and changes can be worked out again, so it is kept to a size that
// is small beside any search that fills it.
enum { BINDINGS_BYTES_MAX = 48 << 20, RESULTS_MIN = 1 << 10, RESULTS_MAX = 1 << 21 };

typedef struct {
    KeySet multisets; // each an array of TokenRun
    VEC(int64_t) counts;
    uint32_t shown; // in `marking`
} PlaceContents;

typedef struct {
    uint32_t change, before, after; // `change` is one more than its number, so zero is a free slot
} Result;

struct Contents {
    Binder binder;
    Marking marking, changing;
    PlaceContents *places;
    size_t multiset_bytes;
    KeySet changes;   // each a place, then an array of TokenRun in which taken counts are negative
    KeySet questions; // a transition, then the numbers of the places that it tests
    VEC(size_t) answer_ends;
    VEC(ContentChange) answers;
    Result *results;
    size_t result_count, misses;
    Indices question;
    VEC(TokenRun) runs;
};

static size_t bindings_bytes(const Contents *contents) {
    return key_set_bytes(&contents->questions) + contents->answer_ends.count * sizeof(size_t) +
           contents->answers.count * sizeof(ContentChange);
}

size_t contents_bytes(const Contents *contents) {
    return contents->multiset_bytes + key_set_bytes(&contents->changes) + bindings_bytes(contents) +
           contents->result_count * sizeof(Result);
}

static uint32_t number_place(Contents *contents, uint32_t place) {
    PlaceContents *known = &contents->places[place];
    marking_sort(&contents->changing, place);
    contents->runs.count = 0;
    for (uint32_t i = 0; i < marking_run_count(&contents->changing, place); i++)
        VEC_PUSH(contents->runs, marking_run(&contents->changing, place, i));
    size_t before = key_set_bytes(&known->multisets);
    uint32_t number = key_set_add(&known->multisets, contents->runs.items,
                                  contents->runs.count * sizeof(TokenRun));
    if (number == known->counts.count) {
        VEC_PUSH(known->counts, contents->changing.counts[place]);
        contents->multiset_bytes += key_set_bytes(&known->multisets) - before + 2 * sizeof(int64_t);
    }
    return number;
}

// Keys are not aligned.
static TokenRun run_at(const Key *key, size_t offset) {
    TokenRun run;
    memcpy(&run, key->bytes + offset, sizeof run);
    return run;
}

static void fill_place(const Contents *contents, Marking *marking, uint32_t place,
                       uint32_t number) {
    const Key *multiset = &contents->places[place].multisets.keys.items[number];
    marking_clear(marking, place);
    for (size_t offset = 0; offset < multiset->length; offset += sizeof(TokenRun)) {
        TokenRun run = run_at(multiset, offset);
        marking_add(marking, place, run.colour, run.count);
    }
}

void contents_number(Contents *contents, const Marking *marking, uint32_t *numbers) {
    marking_assign(&contents->changing, marking);
    for (uint32_t place = 0; place < marking->net->place_count; place++)
        numbers[place] = number_place(contents, place);
}

const Marking *contents_marking(Contents *contents, const uint32_t *numbers) {
    for (uint32_t place = 0; place < contents->marking.net->place_count; place++) {
        if (contents->places[place].shown != numbers[place])
            fill_place(contents, &contents->marking, place, numbers[place]);
        contents->places[place].shown = numbers[place];
    }
    return &contents->marking;
}

int64_t contents_count(const Contents *contents, uint32_t place, uint32_t number) {
    return contents->places[place].counts.items[number];
}

static void add_runs(Contents *contents, const TokenList *tokens, uint32_t place, int64_t sign) {
    for (size_t i = 0; i < tokens->count; i++)
        if (tokens->items[i].place == place)
            VEC_PUSH(contents->runs,
                     (TokenRun){tokens->items[i].colour, sign * tokens->items[i].count});
}

static bool note_binding(void *context, const Binding *binding) {
    Contents *contents = context;
    const Transition *transition = &contents->binder.net->transitions[binding->transition];
    size_t first = contents->answers.count;
    for (uint32_t i = 0; i < transition->first_arc[ARC_KINDS]; i++) {
        uint32_t place = transition->arcs[i].place;
        bool is_noted = false;
        for (size_t j = first; j < contents->answers.count; j++)
            is_noted |= contents->answers.items[j].place == place;
        if (is_noted)
            continue;
        contents->runs.count = 0;
        VEC_PUSH(contents->runs, (TokenRun){BLACK, place});
        add_runs(contents, &binding->taken, place, -1);
        add_runs(contents, &binding->discarded, place, -1);
        add_runs(contents, &binding->given, place, 1);
        if (contents->runs.count > 1)
            VEC_PUSH(contents->answers,
                     (ContentChange){place, key_set_add(&contents->changes, contents->runs.items,
                                                        contents->runs.count * sizeof(TokenRun))});
    }
    VEC_PUSH(contents->answers, (ContentChange){NO_INDEX, 0});
    return true;
}

static void forget_bindings(Contents *contents) {
    key_set_free(&contents->questions);
    contents->questions = (KeySet){0};
    contents->answers.count = 0;
    contents->answer_ends.count = 1;
}

// False if counts alone rule the transition out.
static bool pose_question(Contents *contents, uint32_t index, const uint32_t *numbers) {
    const Transition *transition = &contents->binder.net->transitions[index];
    contents->question.count = 0;
    VEC_PUSH(contents->question, index);
    for (uint32_t i = 0; i < transition->first_arc[ARC_OUTPUT]; i++) {
        const Arc *arc = &transition->arcs[i];
        if (arc->kind == ARC_INPUT &&
            contents_count(contents, arc->place, numbers[arc->place]) < arc->weight)
            return false;
        VEC_PUSH(contents->question, numbers[arc->place]);
    }
    return true;
}

Changes contents_bindings(Contents *contents, uint32_t transition, const uint32_t *numbers) {
    if (!pose_question(contents, transition, numbers))
        return (Changes){contents->answers.items, 0};
    size_t size = contents->question.count * sizeof(uint32_t);
    uint32_t question = key_set_find(&contents->questions, contents->question.items, size);
    if (question == NO_INDEX) {
        if (bindings_bytes(contents) > BINDINGS_BYTES_MAX)
            forget_bindings(contents);
        contents->binder.budget.failure.failed = false;
        if (!binding_each(&contents->binder, transition, contents_marking(contents, numbers),
                          note_binding, contents)) {
            contents->answers.count = VEC_LAST(contents->answer_ends);
            return (Changes){0};
        }
        question = key_set_add(&contents->questions, contents->question.items, size);
        VEC_PUSH(contents->answer_ends, contents->answers.count);
    }
    const size_t *ends = contents->answer_ends.items + question;
    return (Changes){contents->answers.items + ends[0], ends[1] - ends[0]};
}

const Failure *contents_failure(const Contents *contents) {
    return &contents->binder.budget.failure;
}

static uint32_t apply_change(Contents *contents, ContentChange change, uint32_t number) {
    const Key *runs = &contents->changes.keys.items[change.change];
    fill_place(contents, &contents->changing, change.place, number);
    for (size_t offset = sizeof(TokenRun); offset < runs->length; offset += sizeof(TokenRun)) {
        TokenRun run = run_at(runs, offset);
        (run.count < 0 ? marking_remove : marking_add)(&contents->changing, change.place,
                                                       run.colour, llabs(run.count));
    }
    return number_place(contents, change.place);
}

static void resize_results(Contents *contents, size_t count) {
    free(contents->results);
    contents->results = NEW(Result, count);
    contents->result_count = count;
    contents->misses = 0;
}

uint32_t contents_changed(Contents *contents, ContentChange change, uint32_t number) {
    Result *result = &contents->results[hash_mix(0, (uint64_t)change.change << 32 | number) &
                                        (contents->result_count - 1)];
    if (result->change == change.change + 1 && result->before == number)
        return result->after;
    uint32_t after = apply_change(contents, change, number);
    *result = (Result){change.change + 1, number, after};
    if (++contents->misses > contents->result_count && contents->result_count < RESULTS_MAX)
        resize_results(contents, 2 * contents->result_count);
    return after;
}

Contents *contents_new(const Net *net, Store *store) {
    assert(net->rules.model && !net_has_precedence(net));
    Contents *contents = NEW(Contents, 1);
    *contents = (Contents){.binder = {.net = net, .store = store, .exploring = true},
                           .marking = marking_empty(net),
                           .changing = marking_empty(net),
                           .places = NEW(PlaceContents, net->place_count)};
    for (uint32_t place = 0; place < net->place_count; place++)
        contents->places[place].shown = NO_INDEX;
    VEC_PUSH(contents->answer_ends, 0);
    VEC_RESERVE(contents->answers, 1);
    VEC_RESERVE(contents->runs, 1);
    resize_results(contents, RESULTS_MIN);
    return contents;
}

void contents_free(Contents *contents) {
    for (uint32_t place = 0; place < contents->marking.net->place_count; place++) {
        key_set_free(&contents->places[place].multisets);
        VEC_FREE(contents->places[place].counts);
    }
    binder_free(&contents->binder);
    marking_free(&contents->marking);
    marking_free(&contents->changing);
    key_set_free(&contents->changes);
    key_set_free(&contents->questions);
    VEC_FREE(contents->answer_ends);
    VEC_FREE(contents->answers);
    VEC_FREE(contents->question);
    VEC_FREE(contents->runs);
    free(contents->places);
    free(contents->results);
    free(contents);
}
