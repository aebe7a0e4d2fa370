#include "engine/net/feed.h"

Feed feed_open(const Net *net, Store *store, Feeder feeder) {
    Feed feed = {.net = net, .store = store, .feeder = feeder};
    for (uint32_t p = 0; feeder.onsets && p < net->place_count; p++)
        if (!value_is_black(net->places[p].feed))
            VEC_PUSH(feed.places, p);
    return feed;
}

void feed_close(Feed *feed) {
    VEC_FREE(feed->places);
    VEC_FREE(feed->arrivals);
}

int arrivals_in_order(const void *left, const void *right) {
    const Arrival *a = left, *b = right;
    int order = rat_compare(a->at, b->at);
    return order != 0 ? order : COMPARE(a->order, b->order);
}

bool feed_load(Feed *feed, int64_t cycle, Budget *budget) {
    if (feed->loaded && feed->cycle == cycle)
        return true;
    FedTokens tokens = {0};
    Span span = {rat_int(cycle), rat_add(rat_int(cycle), RAT_ONE)};
    feed->arrivals.count = 0;
    VEC_EACH (place, feed->places) {
        tokens.count = 0;
        feed->feeder.onsets(feed->feeder.context, feed->net->places[*place].feed, span, feed->store,
                            budget, &tokens);
        VEC_EACH (token, tokens)
            VEC_PUSH(feed->arrivals,
                     (Arrival){token->at, *place, (uint32_t)feed->arrivals.count, token->colour});
    }
    VEC_FREE(tokens);
    feed->cycle = cycle;
    feed->loaded = budget_spend(budget, 1);
    if (!feed->loaded)
        feed->arrivals.count = 0;
    VEC_SORT(feed->arrivals, arrivals_in_order);
    return feed->loaded;
}

Repeat feed_repeat(const Feed *feed, Budget *budget) {
    Repeat all = {REPEAT_ENDS, RAT_ZERO, RAT_ZERO};
    VEC_EACH (place, feed->places)
        all = repeat_together(
            all, feed->feeder.repeat(feed->feeder.context, feed->net->places[*place].feed, budget));
    return all;
}

size_t arrivals_before(const Arrival *arrivals, size_t count, Rat time, bool inclusive) {
    return FIRST_NOT_BEFORE(i, 0, count, rat_compare(arrivals[i].at, time) < inclusive);
}
