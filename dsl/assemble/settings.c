// What stands between `-[` and `]->`.
#include "dsl/assemble/draft.h"
#include "engine/net/state.h"
#include "engine/pattern/functions.h"

static const char *const SETTING_NAMES[] = {
    [SETTING_GUARD] = "guard",      [SETTING_DURATION] = "duration",
    [SETTING_DELAY] = "delay",      [SETTING_WEIGHT] = "weight",
    [SETTING_EMIT] = "emit",        [SETTING_COMBINATOR] = "combinator",
    [SETTING_PRIORITY] = "priority"};

static Settings *current_settings(const Loader *loader) {
    return builder_edit_settings(loader->context.draft->builder, loader->context.transition);
}

static void conflict(Loader *loader, const Setting *setting) {
    const Net *net = builder_peek(loader->context.draft->builder);
    load_error(loader, setting->at, "'%s' already has a different %s; %s",
               net->transitions[loader->context.transition].name, SETTING_NAMES[setting->kind],
               setting->kind == SETTING_GUARD ? "join the two with 'and'"
                                              : "keep one, or give this transition its own name");
}

static bool constant_suits(Loader *loader, const Setting *setting, Value value) {
    SourceSpan at = setting->value.at;
    bool is_number = value_is(value, VALUE_NUMBER);
    switch (setting->kind) {
    case SETTING_DURATION:
        return (is_number && value.num > 0) ||
               wrong_value(loader, at, "a duration", "a number of cycles above 0", value);
    case SETTING_DELAY:
        return (is_number && !rat_less(rat_int(DELAY_CYCLES_MAX), value_rat(value)) &&
                !rat_less(value_rat(value), rat_int(-DELAY_CYCLES_MAX))) ||
               wrong_value(loader, at, "a delay", "from -64 to 64 cycles", value);
    case SETTING_WEIGHT:
        return (value_is_numeric(value) && value_double(value) >= 0) ||
               wrong_value(loader, at, "a weight", "a number, 0 or more", value);
    case SETTING_COMBINATOR:
        return acts_as_transform(value) ||
               wrong_value(loader, at, "what follows =>", "a transform such as fast(2)", value);
    default:
        warn_if_signal(loader, value, at);
        return (!value_is(value, VALUE_TRANSFORM) && !value_is(value, VALUE_NET)) ||
               wrong_value(loader, at, "an emit", "a sound, a note or a pattern", value);
    }
}

static bool suits(Loader *loader, const Setting *setting, const Expr *expr) {
    SourceSpan at = setting->value.at;
    if (setting->kind == SETTING_GUARD)
        return require_kind(loader, expr, at, "a guard", VALUE_BOOL);
    if (expr->kind == EXPR_CONSTANT)
        return constant_suits(loader, setting, expr->constant);
    const char *what = setting->kind == SETTING_DURATION ? "a duration"
                       : setting->kind == SETTING_DELAY  ? "a delay"
                       : setting->kind == SETTING_WEIGHT ? "a weight"
                                                         : NULL;
    return !what || require_kind(loader, expr, at, what, VALUE_NUMBER);
}

static const Expr **field_of(Settings *settings, SettingKind kind) {
    const Expr **fields[] = {
        [SETTING_GUARD] = &settings->guard, [SETTING_DURATION] = &settings->duration,
        [SETTING_DELAY] = &settings->delay, [SETTING_WEIGHT] = &settings->weight,
        [SETTING_EMIT] = &settings->emit,   [SETTING_COMBINATOR] = &settings->transform};
    return fields[kind];
}

static void set_expression(Loader *loader, const Setting *setting) {
    Expr expr;
    loader->context.reads_knobs = setting->kind == SETTING_GUARD || setting->kind == SETTING_WEIGHT;
    bool lowered = lower(loader, &setting->value, &expr);
    loader->context.reads_knobs = false;
    if (!lowered || !suits(loader, setting, &expr))
        return;
    const Expr **field = field_of(current_settings(loader), setting->kind);
    if (!*field)
        *field = expr_kept_as_written(loader, expr, &setting->value);
    else if (!expr_same(*field, &expr))
        conflict(loader, setting);
}

static void set_combinator(Loader *loader, const Setting *setting) {
    Settings *settings = current_settings(loader);
    if (settings->combinator != COMBINE_DEFAULT && settings->combinator != setting->combinator) {
        conflict(loader, setting);
        return;
    }
    settings->combinator = setting->combinator;
    if (setting->combinator == COMBINE_TRANSFORM)
        set_expression(loader, setting);
}

static void set_priority(Loader *loader, const Setting *setting) {
    int64_t priority;
    if (!lower_whole(loader, &setting->value, "a priority", -WEIGHT_MAX, WEIGHT_MAX, &priority))
        return;
    TransitionDraft *draft = &loader->context.draft->transitions.items[loader->context.transition];
    if (draft->has_priority && current_settings(loader)->priority != priority)
        conflict(loader, setting);
    draft->has_priority = true;
    current_settings(loader)->priority = priority;
}

void apply_setting(Loader *loader, const Setting *setting) {
    switch (setting->kind) {
    case SETTING_OVERLAP:
        current_settings(loader)->overlap = true;
        break;
    case SETTING_PRIORITY:
        set_priority(loader, setting);
        break;
    case SETTING_COMBINATOR:
        set_combinator(loader, setting);
        break;
    case SETTING_PORT:
        put_on_port(loader, &setting->value);
        break;
    default:
        set_expression(loader, setting);
    }
}
