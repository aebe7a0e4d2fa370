// Patterns, transforms and nets as text, for people: in drawings, traces and messages. What is
// written is the normal form, so `slow(2)` may have been `fast(1/2)` and `jux` appears as a stack.
#include "engine/pattern/annotations.h"
#include "engine/pattern/functions/transforms.h"
#include "engine/pattern/net_value.h"
#include "engine/pattern/nodes/structure.h"

typedef struct {
    Text *out;
    size_t limit;
} PatternWriter;

static void write_any(PatternWriter *writer, Value value);

static bool is_full(const PatternWriter *writer) {
    return writer->out->count > writer->limit;
}

static void write_list(PatternWriter *writer, const Value *values, size_t count) {
    text_add(writer->out, "(");
    for (size_t i = 0; i < count && !is_full(writer); i++) {
        text_add(writer->out, i > 0 ? ", " : "");
        write_any(writer, values[i]);
    }
    text_add(writer->out, ")");
}

// Whether mini-notation can say it, judging by no more of it than could be shown.
static bool is_mini(Value value, int *visits_left) {
    if (--*visits_left < 0 || node_is(value, NODE_PURE) || node_is(value, NODE_SILENCE))
        return true;
    const Object *node = value.object;
    if (node->op == NODE_STEPS || node->op == NODE_READINGS)
        return is_mini(node->items[0], visits_left);
    if (node->op == NODE_FAST)
        return value_is(node->items[1], VALUE_NUMBER) && is_mini(node->items[0], visits_left);
    bool can = node->op == NODE_STACK || node->op == NODE_SEQUENCE;
    for (uint32_t i = node->op == NODE_SEQUENCE; can && i < node->count; i++)
        can = is_mini(node->items[i], visits_left);
    return can;
}

static void write_word(PatternWriter *writer, Value value) {
    if (value_is(value, VALUE_TEXT)) {
        text_add(writer->out, value_string(value));
    } else if (value_is(value, VALUE_TUPLE)) {
        for (uint32_t i = 0; i < value.object->count && !is_full(writer); i++) {
            text_add(writer->out, i > 0 ? ":" : "");
            write_word(writer, value.object->items[i]);
        }
    } else if (value_is_numeric(value)) {
        text_format(writer->out, "%.10g", value_double(value));
    } else {
        write_any(writer, value);
    }
}

static void write_mini(PatternWriter *writer, Value pattern, bool bracketed);

static void write_steps(PatternWriter *writer, const Object *node, const char *open,
                        const char *close) {
    bool is_sequence = node->op == NODE_SEQUENCE;
    text_add(writer->out, open);
    for (uint32_t i = is_sequence; i < node->count && !is_full(writer); i++) {
        text_add(writer->out, i == is_sequence ? "" : is_sequence ? " " : ", ");
        write_mini(writer, node->items[i], is_sequence);
        int64_t weight =
            is_sequence ? bounds_start(node->items[0], i) - bounds_start(node->items[0], i - 1) : 1;
        if (weight != 1)
            text_format(writer->out, "@%lld", (long long)weight);
    }
    text_add(writer->out, close);
}

static void write_speed(PatternWriter *writer, const Object *node) {
    const Object *source = node->items[0].object;
    Rat speed = value_rat(node->items[1]);
    if (source->op == NODE_SEQUENCE && speed.num == 1 &&
        speed.den == bounds_start(source->items[0], source->count - 1)) {
        write_steps(writer, source, "<", ">");
        return;
    }
    write_mini(writer, node->items[0], true);
    if (speed.num != 1)
        text_format(writer->out, "*%lld", (long long)speed.num);
    if (speed.den != 1)
        text_format(writer->out, "/%lld", (long long)speed.den);
}

static void write_mini(PatternWriter *writer, Value pattern, bool bracketed) {
    const Object *node = pattern.object;
    if (node->op == NODE_STEPS || node->op == NODE_READINGS)
        write_mini(writer, node->items[0], bracketed);
    else if (node->op == NODE_SILENCE)
        text_add(writer->out, "~");
    else if (node->op == NODE_PURE)
        write_word(writer, node->items[0]);
    else if (node->op == NODE_FAST && value_is(node->items[1], VALUE_NUMBER))
        write_speed(writer, node);
    else if (node->op == NODE_STACK || node->op == NODE_SEQUENCE)
        write_steps(writer, node, bracketed ? "[" : "", bracketed ? "]" : "");
    else
        text_add(writer->out, "…");
}

static void write_kept_call(PatternWriter *writer, const Object *call) {
    if (call->items[KEPT_HAS_SUBJECT].num) {
        write_any(writer, call->items[KEPT_SUBJECT]);
        text_add(writer->out, ".");
    }
    text_add(writer->out, function_name(function_at((size_t)call->items[KEPT_FUNCTION].num)));
    if (call->count > KEPT_ARGUMENTS || call->items[KEPT_HAS_SUBJECT].num)
        write_list(writer, call->items + KEPT_ARGUMENTS, call->count - KEPT_ARGUMENTS);
}

static void write_control(PatternWriter *writer, const Object *node) {
    bool is_custom = value_is(node->items[1], VALUE_TEXT);
    text_add(writer->out, is_custom ? "p"
                          : is_annotation_key(node->items[1])
                              ? annotation_name(node->items[1])
                              : control_name((ControlId)node->items[1].num));
    write_list(writer, (Value[]){node->items[1], plain_of(node->items[0])} + !is_custom,
               1U + is_custom);
}

static const char *name_of(const Object *node) {
    static const char *const waves[] = {"sine", "cosine", "saw", "isaw", "tri", "square", "itri"};
    Value variant = node->count > 0 ? node->items[node->count - 1] : BLACK;
    switch (node->op) {
    case NODE_COMBINE:
        return arithmetic_name((Arithmetic)(variant.num & ~ARITHMETIC_SWAPPED));
    case NODE_MAP:
        return unary_name((Unary)variant.num);
    case NODE_WAVE:
        return waves[variant.num];
    case NODE_RANGE:
        return variant.num ? "rangex" : "range";
    default:
        return node_types[node->op]->name;
    }
}

// As a method of its first item where that is its subject, leaving out what only the node reads.
static void write_node(PatternWriter *writer, const Object *node) {
    const NodeType *type = node_types[node->op];
    bool is_method =
        node->count > 0 && !strchr(type->roles, ROLE_MORE) && value_is_object(node->items[0]);
    if (is_method) {
        write_any(writer, node->items[0]);
        text_add(writer->out, ".");
    }
    if (node->op == NODE_COMBINE && node->items[2].num == ARITHMETIC_SET &&
        node_is(node->items[1], NODE_CONTROL)) {
        write_control(writer, node->items[1].object);
        return;
    }
    text_add(writer->out, name_of(node));
    VEC(Value) shown = {0};
    for (uint32_t i = is_method; i < node->count; i++)
        if (node_role(type, i) != ROLE_CONSTANT || value_is(node->items[i], VALUE_TEXT))
            VEC_PUSH(shown, node->items[i]);
    if (is_method || shown.count > 0)
        write_list(writer, shown.items, shown.count);
    VEC_FREE(shown);
}

static void write_pattern(PatternWriter *writer, Value pattern) {
    int visits_left = 1000;
    while (node_is(pattern, NODE_READINGS) || node_is(pattern, NODE_STEPS) ||
           node_is(pattern, NODE_CHORD))
        pattern = pattern.object->items[0];
    if (node_is(pattern, NODE_DEFERRED)) {
        write_kept_call(writer, pattern.object);
    } else if (node_is(pattern, NODE_CONTROL)) {
        write_control(writer, pattern.object);
    } else if (is_mini(pattern, &visits_left)) {
        text_add(writer->out, "\"");
        write_mini(writer, pattern, false);
        text_add(writer->out, "\"");
    } else {
        write_node(writer, pattern.object);
    }
}

static void write_net(PatternWriter *writer, Value net) {
    text_add(writer->out, net_value_name(net));
    for (uint32_t i = NET_FIRST_FILTER; i < net.object->count; i++) {
        const Value *filter = net.object->items[i].object->items;
        text_add(writer->out, filter[0].num ? ".only" : ".except");
        write_list(writer, filter[1].object->items, filter[1].object->count);
    }
}

static void write_any(PatternWriter *writer, Value value) {
    if (is_full(writer))
        return;
    if (value_is(value, VALUE_PATTERN)) {
        write_pattern(writer, value);
    } else if (value_is(value, VALUE_NET)) {
        write_net(writer, value);
    } else if (!value_is(value, VALUE_TRANSFORM)) {
        value_write(writer->out, value);
    } else if (value.object->op == TRANSFORM_CHAIN) {
        write_kept_call(writer, value.object);
    } else {
        text_add(writer->out, "x => ");
        write_any(writer, value.object->items[1]);
    }
}

void pattern_write(Text *out, Value value, size_t length_max) {
    write_any(&(PatternWriter){out, out->count + length_max}, value);
}
