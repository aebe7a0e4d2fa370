#include "engine/net/marking.h"

#include "engine/base/encoding.h"

void count_history_add(CountHistory *out, Rat from, int64_t count) {
    if (out->count > 0 && !rat_less(VEC_LAST(*out).from, from)) {
        from = VEC_LAST(*out).from;
        out->count--;
    }
    if (out->count == 0 || VEC_LAST(*out).count != count)
        VEC_PUSH(*out, (CountStep){from, count});
}

static bool is_queued(const Marking *marking, uint32_t place) {
    return marking->queues && marking->net->places[place].coloured;
}

static TokenRun *queue_block(const TokenQueue *queue) {
    return queue->items ? queue->items - queue->room_before : NULL;
}

static void queue_empty(TokenQueue *queue) {
    *queue = (TokenQueue){queue_block(queue), 0,
                          queue->room_before + queue->count + queue->room_after, 0};
}

// Taking from the front only moves `items`; the room that leaves is won back here.
static void queue_reserve(TokenQueue *queue, uint32_t added) {
    if (queue->room_after >= added)
        return;
    TokenRun *block = queue_block(queue);
    uint32_t size = queue->room_before + queue->count + queue->room_after;
    if (queue->count > 0)
        memmove(block, queue->items, queue->count * sizeof *block);
    if (size < 2 * queue->count + added) {
        size = 2 * queue->count + added;
        block = memory_resized(block, size, sizeof *block);
    }
    *queue = (TokenQueue){block, queue->count, size - queue->count, 0};
}

static void queue_drop(TokenQueue *queue, uint32_t index) {
    if (index > 0)
        memmove(queue->items + 1, queue->items, index * sizeof *queue->items);
    queue->items++;
    queue->room_before++;
    queue->count--;
}

Marking marking_empty(const Net *net) {
    return (Marking){net, NEW(int64_t, net->place_count),
                     net->coloured ? NEW(TokenQueue, net->place_count) : NULL};
}

Marking marking_initial(const Net *net) {
    Marking marking = marking_empty(net);
    for (uint32_t p = 0; p < net->place_count; p++)
        for (uint32_t i = 0; i < net->places[p].initial_runs; i++)
            marking_add(&marking, p, net->places[p].initial[i].colour,
                        net->places[p].initial[i].count);
    return marking;
}

void marking_free(Marking *marking) {
    for (uint32_t p = 0; marking->queues && p < marking->net->place_count; p++)
        free(queue_block(&marking->queues[p]));
    free(marking->queues);
    free(marking->counts);
    *marking = (Marking){0};
}

void marking_assign(Marking *marking, const Marking *source) {
    assert(marking != source && marking->net->place_count == source->net->place_count);
    assert(!source->queues || marking->queues);
    memcpy(marking->counts, source->counts, source->net->place_count * sizeof *source->counts);
    for (uint32_t p = 0; source->queues && p < source->net->place_count; p++) {
        TokenQueue *queue = &marking->queues[p];
        uint32_t count = source->queues[p].count;
        queue_empty(queue);
        if (count == 0)
            continue;
        queue_reserve(queue, count);
        memcpy(queue->items, source->queues[p].items, count * sizeof *queue->items);
        queue->count = count;
        queue->room_after -= count;
    }
}

void marking_add(Marking *marking, uint32_t place, Value colour, int64_t count) {
    assert(place < marking->net->place_count && count >= 0);
    marking->counts[place] += count;
    if (!is_queued(marking, place) || count == 0)
        return;
    TokenQueue *queue = &marking->queues[place];
    if (queue->count > 0 && value_equal(VEC_LAST(*queue).colour, colour)) {
        VEC_LAST(*queue).count += count;
        return;
    }
    queue_reserve(queue, 1);
    queue->items[queue->count++] = (TokenRun){colour, count};
    queue->room_after--;
}

void marking_remove(Marking *marking, uint32_t place, Value colour, int64_t count) {
    assert(0 <= count && count <= marking->counts[place]);
    marking->counts[place] -= count;
    if (!is_queued(marking, place))
        return;
    TokenQueue *queue = &marking->queues[place];
    for (uint32_t i = 0; count > 0 && i < queue->count;) {
        TokenRun *run = &queue->items[i];
        int64_t taken = value_equal(run->colour, colour) ? MIN_OF(count, run->count) : 0;
        count -= taken;
        if ((run->count -= taken) > 0) {
            i++;
            continue;
        }
        queue_drop(queue, i);
        if (i > 0 && i < queue->count &&
            value_equal(queue->items[i - 1].colour, queue->items[i].colour)) {
            queue->items[i - 1].count += queue->items[i].count;
            queue_drop(queue, i);
        }
    }
    assert(count == 0); // all were of that colour
}

void marking_add_subnet(Marking *marking, const Marking *subnet, const uint32_t *places) {
    for (uint32_t p = 0; p < subnet->net->place_count; p++) {
        for (uint32_t i = 0; i < marking_run_count(subnet, p); i++) {
            TokenRun run = marking_run(subnet, p, i);
            marking_add(marking, places[p], run.colour, run.count);
        }
    }
}

void marking_clear(Marking *marking, uint32_t place) {
    marking->counts[place] = 0;
    if (marking->queues)
        queue_empty(&marking->queues[place]);
}

uint32_t marking_run_count(const Marking *marking, uint32_t place) {
    return is_queued(marking, place) ? marking->queues[place].count : marking->counts[place] > 0;
}

TokenRun marking_run(const Marking *marking, uint32_t place, uint32_t index) {
    assert(index < marking_run_count(marking, place));
    return is_queued(marking, place) ? marking->queues[place].items[index]
                                     : (TokenRun){BLACK, marking->counts[place]};
}

int64_t marking_count_colour(const Marking *marking, uint32_t place, Value colour) {
    if (!is_queued(marking, place))
        return value_is_black(colour) ? marking->counts[place] : 0;
    int64_t count = 0;
    VEC_EACH (run, marking->queues[place])
        count += value_equal(run->colour, colour) ? run->count : 0;
    return count;
}

// An insertion sort, since a firing only appends a few runs to a queue that was sorted.
void marking_sort(Marking *marking, uint32_t place) {
    if (marking->net->places[place].fifo)
        return;
    if (!is_queued(marking, place))
        return;
    TokenQueue *queue = &marking->queues[place];
    uint32_t sorted = 0;
    for (uint32_t i = 0; i < queue->count; i++) {
        TokenRun run = queue->items[i];
        uint32_t at = sorted;
        int order = 1;
        while (at > 0 && (order = value_compare(run.colour, queue->items[at - 1].colour)) < 0)
            at--;
        if (order == 0) {
            queue->items[at - 1].count += run.count;
            continue;
        }
        if (at < sorted)
            memmove(queue->items + at + 1, queue->items + at, (sorted - at) * sizeof run);
        queue->items[at] = run;
        sorted++;
    }
    queue->room_after += queue->count - sorted;
    queue->count = sorted;
}

bool marking_place_equal(const Marking *a, const Marking *b, uint32_t place) {
    if (a->counts[place] != b->counts[place] || !is_queued(a, place))
        return a->counts[place] == b->counts[place];
    const TokenQueue *left = &a->queues[place], *right = &b->queues[place];
    for (uint32_t i = 0; i < left->count; i++)
        if (left->items[i].count != right->items[i].count ||
            !value_equal(left->items[i].colour, right->items[i].colour))
            return false;
    return true;
}

bool marking_equal(const Marking *a, const Marking *b) {
    if (memcmp(a->counts, b->counts, a->net->place_count * sizeof *a->counts) != 0)
        return false;
    for (uint32_t p = 0; a->queues && p < a->net->place_count; p++)
        if (!marking_place_equal(a, b, p))
            return false;
    return true;
}

bool marking_is_final(const Marking *marking) {
    const Net *net = marking->net;
    for (uint32_t p = 0; p < net->place_count; p++)
        if (marking->counts[p] != net->places[p].final_count && !place_is_open(&net->places[p]))
            return false;
    return net->rules.has_final;
}

void colour_encode(Value colour, Bytes *out) {
    encode_signed(out, colour.tag);
    if (!value_is_black(colour))
        encode_signed(out, value_identity(colour).num);
}

Value colour_decode(const uint8_t **bytes) {
    Value colour = {.tag = decode_signed(bytes)};
    if (!value_is_black(colour))
        colour.num = decode_signed(bytes);
    return colour;
}

// Only marked places are written, each after its distance from the one before.
void marking_encode_with(const Marking *marking, ColourEncoder encode, Bytes *out) {
    uint32_t passed = 0;
    for (uint32_t p = 0; p < marking->net->place_count; p++) {
        if (marking->counts[p] == 0)
            continue;
        encode_unsigned(out, p + 1 - passed);
        passed = p + 1;
        if (!is_queued(marking, p)) {
            encode_unsigned(out, (uint64_t)marking->counts[p]);
            continue;
        }
        encode_unsigned(out, marking->queues[p].count);
        VEC_EACH (run, marking->queues[p]) {
            encode(run->colour, out);
            encode_unsigned(out, (uint64_t)run->count);
        }
    }
    encode_unsigned(out, 0);
}

void marking_encode(const Marking *marking, Bytes *out) {
    marking_encode_with(marking, colour_encode, out);
}

const uint8_t *marking_decode(Marking *marking, const uint8_t *bytes) {
    memset(marking->counts, 0, marking->net->place_count * sizeof *marking->counts);
    for (uint32_t p = 0; marking->queues && p < marking->net->place_count; p++)
        queue_empty(&marking->queues[p]);
    for (uint32_t passed = 0, distance; (distance = (uint32_t)decode_unsigned(&bytes)) > 0;) {
        uint32_t place = (passed += distance) - 1;
        bool queued = is_queued(marking, place);
        for (uint64_t runs = queued ? decode_unsigned(&bytes) : 1; runs > 0; runs--) {
            Value colour = queued ? colour_decode(&bytes) : BLACK;
            marking_add(marking, place, colour, (int64_t)decode_unsigned(&bytes));
        }
    }
    return bytes;
}

void marking_mark(const Marking *marking, Store *store) {
    for (uint32_t p = 0; marking->queues && p < marking->net->place_count; p++)
        VEC_EACH (run, marking->queues[p])
            store_mark(store, run->colour);
}
