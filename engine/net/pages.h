// Lets any stretch of a performance that has no known loop be read in bounded memory. Time is cut
// into pages, and the few that were used last are kept. Any other page is played again from the
// nearest earlier checkpoint. Older checkpoints are further apart, so going back ten cycles costs
// about ten cycles of playing.
#pragma once
#include "engine/net/cursor.h"

// A cursor that also knows which events are still sounding, as it must to start a page.
typedef struct {
    Cursor cursor;
    int64_t page; // it has performed nothing at or after this page's end
    Rat page_end;
    Firings sounding; // those that last beyond `page_end`
    int64_t steps_since_checkpoint;
} Walker;

typedef struct {
    Rat at;
    uint32_t place;
    int64_t count;
} CountChange;

typedef struct {
    int64_t index;
    Span span;
    Firings firings; // the first `carried` began on earlier pages
    size_t carried;
    int64_t *counts; // before its first instant
    VEC(CountChange) changes;
    Rat next;   // the first instant after it; invalid if there is none
    Walker end; // has performed it; its state has no net once a later page has taken it over
    uint64_t last_used;
    size_t bytes;
} Page;

typedef struct {
    Driver *driver;
    Rat origin, length;
    VEC(Walker) checkpoints; // by page; each has performed all of its page, and the first nothing
    VEC(Page *) cache;
    Walker *catching_up; // a walk that ran out of budget, to go on with
    uint64_t uses;
    size_t checkpoint_bytes;
} Pages;

// Takes the opening.
void pages_open(Pages *pages, Driver *driver, Opening start);
void pages_close(Pages *pages);
void pages_mark(const Pages *pages, Store *store);

int64_t pages_index(const Pages *pages, Rat time);

// Called between steps, when the pages and the caller's own roots are all that hold colours.
typedef struct {
    void (*collect)(void *context);
    void *context;
} SafePoint;

// Valid until the next call; NULL if the budget ran out.
const Page *pages_get(Pages *pages, int64_t index, Budget *budget, SafePoint safe_point);

// A cursor that has performed all that comes before the page. Valid, or NULL, in the same way.
const Cursor *pages_cursor_before(Pages *pages, int64_t index, Budget *budget,
                                  SafePoint safe_point);

Walker walker_copy(const Walker *source);
void walker_free(Walker *walker);
void walker_mark(const Walker *walker, Store *store);
// As cursor_step, leaving checkpoints on the way.
bool walker_step(Walker *walker, Pages *pages, Budget *budget);
