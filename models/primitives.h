// The operations that coloured models need beyond the evaluator's own. Each trusts the reader to
// have checked its operands' types. A multiset is a list in any order.
#pragma once
#include "engine/value/functional.h"

// As the evaluator's `now`: reading the clock is a failure.
#define TIME_UNKNOWN INT64_C(-1)

extern const Primitive list_join, // (list…)
    list_flatten,                 // (list of lists)
    list_repeat,                  // (count, colour): none if the count is negative
    list_scale,                   // (count, list)
    list_without,                 // (list, list): takes away as much of the second as is there
    list_product,                 // (list…): the tuples of one item from each
    list_length,                  // (list)
    list_count,                   // (colour, list)
    list_item,                    // (list or tuple, index)
    list_slice,                   // (list, first, count)
    list_reverse,                 // (list)
    list_sort,                    // (list)
    list_sort_by,                 // (function of two items, list)
    list_range,                   // (count): 0, 1, …
    list_map,                     // (function, list)
    list_fold,                    // (function of item and sum, sum, list)
    list_stamp;                   // (list, delay)

extern const Primitive function_apply, // (function, argument)
    colour_stamp,                      // (colour, delay)
    integer_divide,                    // (a, b), rounding down
    natural_number,                    // (integer): itself, unless it is negative
    text_join,                         // (text, text)
    text_size,                         // (text), in characters
    text_slice,                        // (text, first, count)
    text_of_value,                     // (integer or truth value), as Standard ML writes it
    clock_read,                        // (unit)
    exception_raise;                   // (its name)

// Adds to the time until the colour's token is ready.
bool delay_colour(Evaluator *evaluator, const Expr *call, Value *colour, int64_t delay);
// Fails unless `count` items from `first` on lie within `size`.
bool check_slice(Evaluator *evaluator, const Expr *call, int64_t first, int64_t count, size_t size);

#define PRIMITIVE_RUN(name)                                                                        \
    static bool name(Evaluator *evaluator __attribute__((unused)),                                 \
                     const Expr *call __attribute__((unused)),                                     \
                     const Value *operands __attribute__((unused)), Value *result)

#define PRIMITIVE(name, is_total)                                                                  \
    PRIMITIVE_RUN(name##_run);                                                                     \
    const Primitive name = {name##_run, is_total, NULL};                                           \
    PRIMITIVE_RUN(name##_run)
