#include "models/primitives.h"

#include "engine/net/net.h"

#include <inttypes.h>

// Copying and hashing this many costs about one step of the evaluator.
enum { BYTES_PER_STEP = 32 };

PRIMITIVE(function_apply, false) {
    Failure *failure = &evaluator->budget->failure;
    if (closure_call(evaluator, operands[0], operands[1], result))
        return true;
    if (failure->at.length == 0)
        failure->at = call->at;
    return false;
}

bool delay_colour(Evaluator *evaluator, const Expr *call, Value *colour, int64_t delay) {
    if (delay < 0 || delay > WEIGHT_MAX)
        return failure_set(&evaluator->budget->failure, call->at,
                           "a delay must be from 0 to 2^40, not %" PRId64, delay);
    *colour = colour_stamped(evaluator->store, *colour, colour_wait(*colour) + delay);
    return true;
}

PRIMITIVE(colour_stamp, false) {
    *result = operands[0];
    return delay_colour(evaluator, call, result, operands[1].num);
}

PRIMITIVE(integer_divide, false) {
    if (operands[1].num == 0)
        return failure_set(&evaluator->budget->failure, call->at, "division by zero");
    *result = value_int(rat_floor(rat_make(operands[0].num, operands[1].num)));
    return true;
}

bool check_slice(Evaluator *evaluator, const Expr *call, int64_t first, int64_t count,
                 size_t size) {
    return (first >= 0 && count >= 0 && first <= (int64_t)size && count <= (int64_t)size - first) ||
           failure_set(&evaluator->budget->failure, call->at,
                       "this reaches outside a list or string of length %zu", size);
}

static bool finish_text(Evaluator *evaluator, Text *text, Value *result) {
    *result = store_text(evaluator->store, text_string(text), text->count);
    VEC_FREE(*text);
    return true;
}

PRIMITIVE(text_join, false) {
    Text text = {0};
    size_t size = (size_t)operands[0].object->count + operands[1].object->count;
    if (size > LIST_LENGTH_MAX)
        return failure_set(&evaluator->budget->failure, call->at,
                           "this string has more than %d bytes, which is the limit",
                           LIST_LENGTH_MAX);
    budget_spend(evaluator->budget, (int64_t)(size / BYTES_PER_STEP));
    text_add(&text, value_string(operands[0]));
    text_add(&text, value_string(operands[1]));
    return finish_text(evaluator, &text, result);
}

// A character of a file in ISO-8859-1 may have become two bytes.
static const char *skip_characters(const char *text, int64_t count) {
    for (; count > 0; count--)
        while ((*++text & 0xC0) == 0x80)
            ;
    return text;
}

static size_t count_characters(Evaluator *evaluator, Value text) {
    size_t count = 0;
    budget_spend(evaluator->budget, text.object->count / BYTES_PER_STEP);
    for (const char *at = value_string(text); *at; at = skip_characters(at, 1))
        count++;
    return count;
}

PRIMITIVE(text_size, true) {
    *result = value_int((int64_t)count_characters(evaluator, operands[0]));
    return true;
}

PRIMITIVE(text_slice, false) {
    if (!check_slice(evaluator, call, operands[1].num, operands[2].num,
                     count_characters(evaluator, operands[0])))
        return false;
    const char *start = skip_characters(value_string(operands[0]), operands[1].num);
    *result = store_text(evaluator->store, start,
                         (size_t)(skip_characters(start, operands[2].num) - start));
    return true;
}

PRIMITIVE(text_of_value, true) {
    Text text = {0};
    value_write(&text, operands[0]);
    if (text.items[0] == '-')
        text.items[0] = '~';
    return finish_text(evaluator, &text, result);
}

PRIMITIVE(clock_read, false) {
    *result = value_int(evaluator->now);
    return evaluator->now != TIME_UNKNOWN ||
           failure_set(&evaluator->budget->failure, call->at, "the time is not known here");
}

PRIMITIVE(exception_raise, false) {
    *result = BLACK;
    return failure_set(&evaluator->budget->failure, call->at, "this raises the exception `%s`",
                       value_string(operands[0]));
}
