#include "engine/net/pages.h"

// Enough for several voices to read one net at different speeds. A large net gets fewer of each, so
// that the bytes stay bounded too.
enum { CACHE_PAGES_MAX = 32, CHECKPOINTS_MAX = 40, FEWEST_KEPT = 4, KEPT_BYTES_MAX = 16 << 20 };
enum { GRIDS_A_PAGE = 64 };
// A larger state, such as a queue that has backed up, moves from page to page. Copying it for each
// would take time in proportion to the square of the distance.
enum { COPIED_BYTES_MAX = 16 << 10 };

Walker walker_copy(const Walker *source) {
    Walker copy = {cursor_copy(&source->cursor),
                   source->page,
                   source->page_end,
                   {0},
                   source->steps_since_checkpoint};
    VEC_ASSIGN(copy.sounding, source->sounding);
    return copy;
}

void walker_free(Walker *walker) {
    cursor_free(&walker->cursor);
    VEC_FREE(walker->sounding);
}

static void mark_firings(const Firings *firings, Store *store) {
    VEC_EACH (firing, *firings) {
        store_mark(store, firing->emit);
        store_mark(store, firing->colour);
        store_mark(store, firing->pattern);
    }
}

void walker_mark(const Walker *walker, Store *store) {
    state_mark(&walker->cursor.state, store);
    mark_firings(&walker->sounding, store);
}

// A power of two, so that page boundaries add no awkward denominators.
static Rat page_length(Rat grid) {
    enum { LONGEST = 16, FINEST = 64 };
    Rat length = rat_int(LONGEST);
    while (length.den < FINEST && rat_to_double(length) > GRIDS_A_PAGE * rat_to_double(grid))
        length = rat_mul(length, (Rat){1, 2});
    return length;
}

void pages_open(Pages *pages, Driver *driver, Opening start) {
    const State *state = &start.cursor.state;
    *pages = (Pages){.driver = driver,
                     .origin = rat_int(rat_floor(state->now)),
                     .length = page_length(state->net->rules.grid)};
    VEC_PUSH(pages->checkpoints, (Walker){start.cursor, -1, pages->origin, start.sounding, 0});
}

static void page_free(Page *page) {
    VEC_FREE(page->firings);
    VEC_FREE(page->changes);
    free(page->counts);
    walker_free(&page->end);
    free(page);
}

static void stop_catching_up(Pages *pages) {
    if (pages->catching_up)
        walker_free(pages->catching_up);
    free(pages->catching_up);
    pages->catching_up = NULL;
}

void pages_close(Pages *pages) {
    VEC_EACH (checkpoint, pages->checkpoints)
        walker_free(checkpoint);
    VEC_EACH (page, pages->cache)
        page_free(*page);
    stop_catching_up(pages);
    VEC_FREE(pages->checkpoints);
    VEC_FREE(pages->cache);
}

static bool has_end(const Page *page) {
    return page->end.cursor.state.net != NULL;
}

void pages_mark(const Pages *pages, Store *store) {
    VEC_EACH (checkpoint, pages->checkpoints)
        walker_mark(checkpoint, store);
    VEC_EACH (page, pages->cache) {
        mark_firings(&(*page)->firings, store);
        if (has_end(*page))
            walker_mark(&(*page)->end, store);
    }
    if (pages->catching_up)
        walker_mark(pages->catching_up, store);
}

int64_t pages_index(const Pages *pages, Rat time) {
    __int128 ticks = (__int128)time.num * pages->length.den / time.den -
                     (__int128)pages->origin.num * pages->length.den;
    return ticks <= 0 ? 0 : (int64_t)MIN_OF(ticks / pages->length.num, INT64_MAX / 2);
}

static Rat page_start(const Pages *pages, int64_t index) {
    return rat_add(pages->origin, rat_mul(pages->length, rat_int(index)));
}

// Drops the checkpoint whose loss leaves the smallest gap for its distance from `newest`.
static void thin_checkpoints(Pages *pages, int64_t newest) {
    Walker *all = pages->checkpoints.items;
    size_t victim = 1;
    double least = 0;
    for (size_t i = 1; i + 1 < pages->checkpoints.count; i++) {
        double harm = (double)(all[i + 1].page - all[i - 1].page) /
                      ((double)llabs(all[i].page - newest) + 0.5);
        if (i == 1 || harm < least) {
            least = harm;
            victim = i;
        }
    }
    walker_free(&all[victim]);
    memmove(all + victim, all + victim + 1, (--pages->checkpoints.count - victim) * sizeof *all);
}

static void offer_checkpoint(Pages *pages, Walker *walker) {
    // A checkpoint should cost little beside the steps that it saves.
    enum { BYTES_A_STEP = 16, FEWEST_STEPS = 256 };
    if (walker->steps_since_checkpoint <
        FEWEST_STEPS + (int64_t)(pages->checkpoint_bytes / BYTES_A_STEP))
        return;
    walker->steps_since_checkpoint = 0;
    size_t at = pages->checkpoints.count;
    while (pages->checkpoints.items[at - 1].page > walker->page)
        at--;
    if (pages->checkpoints.items[at - 1].page == walker->page)
        return;
    Walker copy = walker_copy(walker);
    VEC_PUSH(pages->checkpoints, copy);
    Walker *all = pages->checkpoints.items;
    memmove(all + at + 1, all + at, (pages->checkpoints.count - 1 - at) * sizeof *all);
    all[at] = copy;
    pages->checkpoint_bytes =
        state_bytes(&copy.cursor.state) + copy.sounding.count * sizeof(Firing);
    while (pages->checkpoints.count >
           MAX_OF(FEWEST_KEPT, MIN_OF(CHECKPOINTS_MAX, KEPT_BYTES_MAX / pages->checkpoint_bytes)))
        thin_checkpoints(pages, walker->page);
}

static void keep_sounding_after(Firings *firings, Rat time) {
    size_t kept = 0;
    VEC_EACH (firing, *firings)
        if (rat_less(time, firing->span.end))
            firings->items[kept++] = *firing;
    firings->count = kept;
}

static void turn_to_page(Walker *walker, Pages *pages, int64_t index) {
    offer_checkpoint(pages, walker);
    walker->page = index;
    walker->page_end = page_start(pages, index + 1);
    keep_sounding_after(&walker->sounding, walker->page_end);
}

bool walker_step(Walker *walker, Pages *pages, Budget *budget) {
    if (!rat_less(walker->cursor.next, walker->page_end))
        turn_to_page(walker, pages, pages_index(pages, walker->cursor.next));
    if (!cursor_step(&walker->cursor, pages->driver, budget))
        return false;
    walker->steps_since_checkpoint++;
    VEC_EACH (firing, pages->driver->stepper.fired)
        if (rat_less(walker->page_end, firing->span.end))
            VEC_PUSH(walker->sounding, *firing);
    return true;
}

static Walker take_or_copy_end(Page *page) {
    size_t bytes = state_bytes(&page->end.cursor.state);
    if (bytes <= COPIED_BYTES_MAX)
        return walker_copy(&page->end);
    Walker taken = page->end;
    page->end = (Walker){0};
    page->bytes -= 2 * bytes;
    return taken;
}

// Leaves in `catching_up` a walker that has performed everything before the page.
static bool catch_up(Pages *pages, int64_t index, Rat start, Budget *budget, SafePoint safe_point) {
    const Walker *nearest = pages->checkpoints.items;
    VEC_EACH (checkpoint, pages->checkpoints)
        nearest = checkpoint->page < index ? checkpoint : nearest;
    Page *before = NULL;
    VEC_EACH (page, pages->cache)
        if (has_end(*page) && (*page)->index < index && (*page)->index > nearest->page)
            nearest = &(before = *page)->end;
    if (!pages->catching_up || pages->catching_up->page >= index ||
        pages->catching_up->page <= nearest->page) {
        Walker copy = before ? take_or_copy_end(before) : walker_copy(nearest);
        stop_catching_up(pages);
        pages->catching_up = memory_copied(&copy, 1, sizeof copy);
    }
    while (cursor_is_before(&pages->catching_up->cursor, start)) {
        safe_point.collect(safe_point.context);
        if (!walker_step(pages->catching_up, pages, budget))
            return false;
    }
    return true;
}

static bool record(Page *page, Pages *pages, Budget *budget) {
    const Stepper *stepper = &pages->driver->stepper;
    const State *state = &page->end.cursor.state;
    page->counts =
        memory_copied(state->present.counts, state->net->place_count, sizeof *page->counts);
    VEC_ASSIGN(page->firings, page->end.sounding);
    keep_sounding_after(&page->firings, page->span.begin);
    page->carried = page->firings.count;
    turn_to_page(&page->end, pages, page->index);
    while (cursor_is_before(&page->end.cursor, page->span.end)) {
        if (!walker_step(&page->end, pages, budget))
            return false;
        VEC_APPEND(page->firings, stepper->fired.items, stepper->fired.count);
        VEC_EACH (place, stepper->touched)
            VEC_PUSH(page->changes,
                     (CountChange){state->now, *place, state->present.counts[*place]});
    }
    page->next = page->end.cursor.next;
    page->bytes = 2 * state_bytes(state) + page->firings.capacity * sizeof(Firing) +
                  page->changes.capacity * sizeof(CountChange);
    return true;
}

static void make_room(Pages *pages) {
    while (pages->cache.count >= FEWEST_KEPT) {
        size_t bytes = 0;
        Page **oldest = pages->cache.items;
        VEC_EACH (page, pages->cache) {
            bytes += (*page)->bytes;
            oldest = (*page)->last_used < (*oldest)->last_used ? page : oldest;
        }
        if (pages->cache.count < CACHE_PAGES_MAX && bytes < KEPT_BYTES_MAX)
            return;
        page_free(*oldest);
        *oldest = pages->cache.items[--pages->cache.count];
    }
}

const Cursor *pages_cursor_before(Pages *pages, int64_t index, Budget *budget,
                                  SafePoint safe_point) {
    if (index == 0)
        return &pages->checkpoints.items[0].cursor;
    const Page *page = pages_get(pages, index - 1, budget, safe_point);
    if (!page || has_end(page))
        return page ? &page->end.cursor : NULL;
    return catch_up(pages, index, page->span.end, budget, safe_point) ? &pages->catching_up->cursor
                                                                      : NULL;
}

const Page *pages_get(Pages *pages, int64_t index, Budget *budget, SafePoint safe_point) {
    VEC_EACH (cached, pages->cache) {
        if ((*cached)->index == index) {
            (*cached)->last_used = ++pages->uses;
            return *cached;
        }
    }
    Span span = {page_start(pages, index), page_start(pages, index + 1)};
    safe_point.collect(safe_point.context);
    if (!rat_valid(span.end) || !catch_up(pages, index, span.begin, budget, safe_point))
        return NULL;
    Page *page = NEW(Page, 1);
    *page = (Page){
        .index = index, .span = span, .end = *pages->catching_up, .last_used = ++pages->uses};
    free(pages->catching_up);
    pages->catching_up = NULL;
    if (!record(page, pages, budget)) {
        page_free(page);
        return NULL;
    }
    make_room(pages);
    VEC_PUSH(pages->cache, page);
    return page;
}
