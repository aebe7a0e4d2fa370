#include "analysis/space/packed_rule.h"

enum { WINDOW_BITS = 8 };

// What one transition of a group asks of one field.
typedef struct {
    const Effect *effect;
    uint64_t transition; // its bit
} Test;

typedef VEC(Test) Tests;

static int compare_tests(const void *a, const void *b) {
    return COMPARE(((const Test *)a)->effect->place, ((const Test *)b)->effect->place);
}

// Adds one window for as many of the tests as it can span, and returns how many that is.
static size_t add_window(PackedRule *rule, const Test *tests, size_t count) {
    const Field *fields = rule->layout.fields;
    Field first = fields[tests->effect->place];
    uint64_t *allowed = arena_take(&rule->tables, sizeof(uint64_t) << WINDOW_BITS);
    allowed[0] = UINT64_MAX;
    unsigned size = 1;
    size_t used = 0;
    for (; used < count; used++) {
        const Effect *effect = tests[used].effect;
        Field field = fields[effect->place];
        unsigned shift = (unsigned)(field.shift - first.shift);
        if (field.word != first.word || shift + field.width > WINDOW_BITS)
            break;
        for (; size < 1U << (shift + field.width); size *= 2)
            memcpy(allowed + size, allowed, size * sizeof *allowed);
        for (unsigned value = 0; value < size; value++)
            if (value >> shift < effect->least || value >> shift > effect->most)
                allowed[value] &= ~tests[used].transition;
    }
    VEC_PUSH(rule->windows, (Window){allowed, first.word, first.shift, (uint8_t)(size - 1)});
    return used;
}

static void add_tests(PackedRule *rule, uint32_t transition, Tests *tests) {
    RuleGroup *group = &rule->groups[transition / 64];
    uint64_t bit = UINT64_C(1) << transition % 64;
    EffectList effects = effects_at(rule->effects, transition);
    group->all |= bit;
    VEC_EACH (effect, effects) {
        Field field = rule->layout.fields[effect->place];
        if (effect->resets || effect->change != 0)
            group->moving |= bit;
        if (effect->least <= 0 && effect->most >= (int64_t)field_largest(field))
            continue;
        if (field.width > WINDOW_BITS)
            group->wide |= bit;
        else
            VEC_PUSH(*tests, (Test){effect, bit});
    }
}

static void add_patches(PackedRule *rule, uint32_t transition) {
    size_t first = rule->patches.count;
    bool dense = rule->layout.words <= DENSE_WORDS_MAX;
    for (uint32_t word = 0; dense && word < rule->layout.words; word++)
        VEC_PUSH(rule->patches, (Patch){.keep = UINT64_MAX, .word = word});
    EffectList effects = effects_at(rule->effects, transition);
    VEC_EACH (effect, effects) {
        Field field = rule->layout.fields[effect->place];
        if (!effect->resets && effect->change == 0)
            continue;
        if (!dense && (rule->patches.count == first || VEC_LAST(rule->patches).word != field.word))
            VEC_PUSH(rule->patches, (Patch){.keep = UINT64_MAX, .word = field.word});
        Patch *patch = dense ? &rule->patches.items[first + field.word] : &VEC_LAST(rule->patches);
        if (effect->resets)
            patch->keep &= ~(field_largest(field) << field.shift);
        if (effect->change < 0) {
            patch->take |= (uint64_t)-effect->change << field.shift;
        } else {
            patch->give |= (uint64_t)effect->change << field.shift;
            patch->tops |= UINT64_C(1) << (field.shift + field.width - 1);
        }
    }
    rule->first_patch[transition + 1] = rule->patches.count;
}

PackedRule packed_rule_new(PackedLayout layout, const Effects *effects, uint32_t transition_count) {
    PackedRule rule = {.layout = layout,
                       .effects = effects,
                       .group_count = (transition_count + 63) / 64,
                       .first_patch = NEW(size_t, transition_count + 1),
                       .salts = NEW(uint64_t, layout.words)};
    rule.groups = NEW(RuleGroup, rule.group_count + 1);
    VEC_RESERVE(rule.windows, 1);
    VEC_RESERVE(rule.patches, 1);
    for (uint32_t i = 0; i < layout.words; i++)
        rule.salts[i] = hash_mix(0, i) | 1;
    Tests tests = {0};
    for (uint32_t group = 0; group < rule.group_count; group++) {
        tests.count = 0;
        for (uint32_t t = group * 64; t < MIN_OF(group * 64 + 64, transition_count); t++) {
            add_tests(&rule, t, &tests);
            add_patches(&rule, t);
        }
        VEC_SORT(tests, compare_tests);
        for (size_t done = 0; done < tests.count;)
            done += add_window(&rule, tests.items + done, tests.count - done);
        rule.groups[group + 1].first_window = rule.windows.count;
    }
    VEC_FREE(tests);
    return rule;
}

void packed_rule_free(PackedRule *rule) {
    free(rule->layout.fields);
    free(rule->groups);
    free(rule->first_patch);
    free(rule->salts);
    VEC_FREE(rule->windows);
    VEC_FREE(rule->patches);
    arena_free(&rule->tables);
}

uint64_t packed_test_wide(const PackedRule *rule, uint32_t group, const uint64_t *marking,
                          uint64_t enabled) {
    for (uint64_t left = enabled & rule->groups[group].wide; left; left &= left - 1) {
        unsigned bit = (unsigned)__builtin_ctzll(left);
        EffectList effects = effects_at(rule->effects, group * 64 + bit);
        VEC_EACH (effect, effects) {
            int64_t count = field_read(rule->layout.fields[effect->place], marking);
            if (count < effect->least || count > effect->most)
                enabled &= ~(UINT64_C(1) << bit);
        }
    }
    return enabled;
}
