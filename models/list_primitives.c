#include "models/primitives.h"

#include "engine/net/net.h"

#include <inttypes.h>

// Sorting an item costs about as much as copying this many.
enum { SORTING_COST = 8 };

static Values copy_of(Value list) {
    Values copy = {0};
    VEC_APPEND(copy, list.object->items, list.object->count);
    return copy;
}

// Frees the items, and makes a list of them unless `done` is false.
static bool finish(Evaluator *evaluator, const Expr *call, bool done, Values *items, Value *list) {
    done = done && list_make(evaluator, items->items, items->count, call->at, list);
    VEC_FREE(*items);
    return done;
}

static bool join(Evaluator *evaluator, const Expr *call, const Value *lists, size_t count,
                 Value *result) {
    Values items = {0};
    for (size_t i = 0; i < count && items.count <= LIST_LENGTH_MAX; i++)
        VEC_APPEND(items, lists[i].object->items, lists[i].object->count);
    return finish(evaluator, call, true, &items, result);
}

PRIMITIVE(list_join, true) {
    return join(evaluator, call, operands, call->operand_count, result);
}

PRIMITIVE(list_flatten, true) {
    return join(evaluator, call, operands[0].object->items, operands[0].object->count, result);
}

PRIMITIVE(natural_number, false) {
    *result = operands[0];
    return result->num >= 0 ||
           failure_set(&evaluator->budget->failure, call->at,
                       "a count cannot be negative, as %" PRId64 " is", result->num);
}

static bool repeat(Evaluator *evaluator, const Expr *call, int64_t times, const Value *source,
                   size_t count, Value *result) {
    Values items = {0};
    for (size_t i = 0; i < count; i++)
        for (int64_t copy = 0; copy < times && items.count <= LIST_LENGTH_MAX; copy++)
            VEC_PUSH(items, source[i]);
    return finish(evaluator, call, true, &items, result);
}

PRIMITIVE(list_repeat, false) {
    return repeat(evaluator, call, operands[0].num, &operands[1], 1, result);
}

PRIMITIVE(list_scale, false) {
    return repeat(evaluator, call, operands[0].num, operands[1].object->items,
                  operands[1].object->count, result);
}

PRIMITIVE(list_without, true) {
    Values kept = {0}, sorted = copy_of(operands[1]);
    VEC(TokenRun) unwanted = {0};
    list_charge(evaluator, operands[0].object->count + sorted.count * SORTING_COST);
    VEC_SORT(sorted, values_in_order);
    VEC_EACH (item, sorted) {
        if (unwanted.count == 0 || !value_equal(VEC_LAST(unwanted).colour, *item))
            VEC_PUSH(unwanted, (TokenRun){*item, 0});
        VEC_LAST(unwanted).count++;
    }
    VEC_EACH (item, *operands[0].object) {
        TokenRun *run = unwanted.items ? bsearch(&(TokenRun){*item, 0}, unwanted.items,
                                                 unwanted.count, sizeof *run, token_run_in_order)
                                       : NULL;
        if (!run || run->count-- <= 0)
            VEC_PUSH(kept, *item);
    }
    VEC_FREE(sorted);
    VEC_FREE(unwanted);
    return finish(evaluator, call, true, &kept, result);
}

PRIMITIVE(list_product, true) {
    size_t total = 1;
    for (uint32_t i = 0; i < call->operand_count; i++)
        total = MIN_OF(total * operands[i].object->count, LIST_LENGTH_MAX + 1);
    Value *tuples = NEW(Value, total + call->operand_count), *items = tuples + total;
    for (size_t number = 0; number < total && total <= LIST_LENGTH_MAX; number++) {
        for (size_t i = call->operand_count, rest = number; i-- > 0;) {
            items[i] = operands[i].object->items[rest % operands[i].object->count];
            rest /= operands[i].object->count;
        }
        tuples[number] = store_tuple(evaluator->store, items, call->operand_count);
    }
    bool made = list_make(evaluator, tuples, total, call->at, result);
    free(tuples);
    return made;
}

PRIMITIVE(list_length, true) {
    *result = value_int(operands[0].object->count);
    return true;
}

PRIMITIVE(list_count, true) {
    *result = value_int(0);
    list_charge(evaluator, operands[1].object->count);
    VEC_EACH (item, *operands[1].object)
        result->num += value_equal(*item, operands[0]);
    return true;
}

PRIMITIVE(list_item, false) {
    if (!check_slice(evaluator, call, operands[1].num, 1, operands[0].object->count))
        return false;
    *result = operands[0].object->items[operands[1].num];
    return true;
}

PRIMITIVE(list_slice, false) {
    const Object *list = operands[0].object;
    return check_slice(evaluator, call, operands[1].num, operands[2].num, list->count) &&
           list_make(evaluator, list->items + operands[1].num, (size_t)operands[2].num, call->at,
                     result);
}

PRIMITIVE(list_reverse, true) {
    Values items = {0};
    for (size_t i = operands[0].object->count; i-- > 0;)
        VEC_PUSH(items, operands[0].object->items[i]);
    return finish(evaluator, call, true, &items, result);
}

PRIMITIVE(list_sort, true) {
    Values items = copy_of(operands[0]);
    list_charge(evaluator, items.count * SORTING_COST);
    VEC_SORT(items, values_in_order);
    return finish(evaluator, call, true, &items, result);
}

static bool is_before(Evaluator *evaluator, Value order, Value a, Value b) {
    Value answer;
    return !evaluator->budget->failure.failed &&
           closure_call(evaluator, order, store_tuple(evaluator->store, (Value[]){a, b}, 2),
                        &answer) &&
           answer.num;
}

// Sorts from the start of one run to that of another. Where the order has ties, as `<=` does, their
// fate is CPN Tools' because each merge asks whether the later run's item goes first.
static void merge_runs(Evaluator *evaluator, Value order, Value *items, const uint32_t *first,
                       const uint32_t *last) {
    if (last - first < 2)
        return;
    const uint32_t *middle = first + (last - first) / 2;
    merge_runs(evaluator, order, items, first, middle);
    merge_runs(evaluator, order, items, middle, last);
    size_t count = *middle - *first;
    Value *earlier = memory_copied(items + *first, count, sizeof *items);
    for (size_t i = 0, later = *middle, to = *first; i < count; to++)
        items[to] = later < *last && is_before(evaluator, order, items[later], earlier[i])
                        ? items[later++]
                        : earlier[i++];
    free(earlier);
}

PRIMITIVE(list_sort_by, false) {
    Values items = copy_of(operands[1]);
    Indices starts = {0};
    for (uint32_t i = 0; i <= items.count; i++)
        if (i == 0 || i == items.count ||
            !is_before(evaluator, operands[0], items.items[i - 1], items.items[i]))
            VEC_PUSH(starts, i);
    merge_runs(evaluator, operands[0], items.items, starts.items, &VEC_LAST(starts));
    VEC_FREE(starts);
    return finish(evaluator, call, !evaluator->budget->failure.failed, &items, result);
}

PRIMITIVE(list_range, false) {
    Values items = {0};
    for (int64_t i = 0; i < operands[0].num && i <= LIST_LENGTH_MAX; i++)
        VEC_PUSH(items, value_int(i));
    return finish(evaluator, call, natural_number.apply(evaluator, call, operands, result), &items,
                  result);
}

PRIMITIVE(list_map, false) {
    Values items = copy_of(operands[1]);
    bool done = true;
    VEC_EACH (item, items)
        done = done && closure_call(evaluator, operands[0], *item, item);
    return finish(evaluator, call, done, &items, result);
}

PRIMITIVE(list_fold, false) {
    *result = operands[1];
    VEC_EACH (item, *operands[2].object) {
        Value pair = store_tuple(evaluator->store, (Value[]){*item, *result}, 2);
        if (!closure_call(evaluator, operands[0], pair, result))
            return false;
    }
    return true;
}

PRIMITIVE(list_stamp, false) {
    Values items = copy_of(operands[0]);
    bool done = true;
    VEC_EACH (item, items)
        done = done && delay_colour(evaluator, call, item, operands[1].num);
    return finish(evaluator, call, done, &items, result);
}
