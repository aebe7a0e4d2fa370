// The table of functions is the topics' lists, one after another.
#include "engine/pattern/functions/function.h"

#include <strings.h>

static const Topic *const topics[] = {
    &joining_topic, &sections_topic, &time_topic,    &steps_topic,   &conditions_topic,
    &layers_topic,  &spreads_topic,  &chance_topic,  &signals_topic, &samples_topic,
    &notes_topic,   &chords_topic,   &numbers_topic, &nets_topic,    &controls_topic,
};

size_t function_count(void) {
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(topics); i++)
        count += topics[i]->count;
    return count;
}

const Function *function_at(size_t index) {
    for (size_t i = 0; i < COUNT_OF(topics); index -= topics[i++]->count)
        if (index < topics[i]->count)
            return &topics[i]->functions[index];
    return NULL;
}

static const Topic *topic_of(const Function *function, size_t *index) {
    const Topic *const *topic = topics;
    *index = 0;
    while ((uintptr_t)function - (uintptr_t)(*topic)->functions >=
           (*topic)->count * sizeof *function)
        *index += (*topic++)->count;
    *index += (size_t)(function - (*topic)->functions);
    return *topic;
}

size_t function_index(const Function *function) {
    size_t index;
    topic_of(function, &index);
    return index;
}

const char *function_topic(const Function *function) {
    size_t index;
    return topic_of(function, &index)->name;
}

static bool is_named(const Function *function, const char *name) {
    for (size_t i = 0; i < COUNT_OF(function->names) && function->names[i]; i++)
        if (function->names[i][0] == name[0] && strcmp(function->names[i], name) == 0)
            return true;
    return false;
}

const Function *function_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(topics); i++)
        for (size_t j = 0; j < topics[i]->count; j++)
            if (is_named(&topics[i]->functions[j], name))
                return &topics[i]->functions[j];
    return NULL;
}

const char *function_nearest(const char *name) {
    enum { SHORT = 3, LONG = 8 };
    size_t length = strlen(name), least = length < SHORT ? 1 : length < LONG ? 2 : 3;
    const char *best = NULL;
    for (size_t i = 0; i < function_count(); i++) {
        const char *const *names = function_at(i)->names;
        for (size_t j = 0; j < COUNT_OF(function_at(i)->names) && names[j]; j++) {
            size_t other = strlen(names[j]), shorter = MIN_OF(length, other);
            // The first letter is seldom mistyped, though it may change places with the second; and
            // two more letters at the end make another word.
            bool starts_alike = strncasecmp(name, names[j], 1) == 0 ||
                                (shorter > 1 && name[0] == names[j][1] && name[1] == names[j][0]);
            if (!starts_alike || MAX_OF(length, other) - shorter >= least ||
                (MAX_OF(length, other) - shorter > 1 && strncasecmp(name, names[j], shorter) == 0))
                continue;
            size_t distance = edit_distance(name, names[j]);
            if (distance < least)
                least = distance, best = names[j];
        }
    }
    return best;
}

bool function_is_like_a_control(const Function *function) {
    return function->subject == SUBJECT_CONTROL;
}

const char *function_name(const Function *function) {
    return function->names[0];
}

const char *function_alias(const Function *function, size_t index) {
    return index + 1 < COUNT_OF(function->names) ? function->names[index + 1] : NULL;
}

void function_write_signature(Text *out, const Function *function) {
    bool is_bare = function->subject == SUBJECT_NONE && !function->parameters[0];
    text_format(out, is_bare ? "%s%s" : "%s(%s)", function_name(function), function->parameters);
}

const char *function_help(const Function *function) {
    return function->help;
}

const char *function_example(const Function *function) {
    return function->example;
}
