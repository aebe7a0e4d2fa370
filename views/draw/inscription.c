#include "views/draw/inscription.h"

#include <inttypes.h>

// More than any label shows.
enum { WRITTEN_MAX = 200 };

static const char *const OPERATOR_SIGNS[] = {
    [OP_ADD] = " + ",  [OP_SUB] = " - ",      [OP_MUL] = " * ",     [OP_DIV] = " / ",
    [OP_MOD] = " % ",  [OP_NEGATE] = "-",     [OP_EQUAL] = " == ",  [OP_UNEQUAL] = " != ",
    [OP_LESS] = " < ", [OP_AT_MOST] = " <= ", [OP_GREATER] = " > ", [OP_AT_LEAST] = " >= ",
    [OP_NOT] = "not ", [OP_INDEX] = " # "};

typedef struct {
    Text *out;
    const Piece *piece;
    const Settings *settings;
} Writer;

static void write_expression(const Writer *writer, const Expr *expr, bool nested);

static void write_operands(const Writer *writer, const Expr *expr, const char *sign, bool nested) {
    text_add(writer->out, nested ? "(" : "");
    for (uint32_t i = 0; i < expr->operand_count; i++) {
        text_add(writer->out, i > 0 || (expr->operand_count == 1 && *sign != ',') ? sign : "");
        write_expression(writer, &expr->operands[i], *sign != ',');
    }
    text_add(writer->out, nested ? ")" : "");
}

// A piece is quoted. A model's text is XML, so its expressions are spelt out as far as is simple.
static void write_expression(const Writer *writer, const Expr *expr, bool nested) {
    Text *out = writer->out;
    const char *const *names = writer->settings->slot_names;
    if (out->count > WRITTEN_MAX)
        return;
    if (expr->wording)
        text_add(out, expr->wording);
    else if (expr->kind == EXPR_CONSTANT)
        value_write(out, expr->constant);
    else if (!writer->piece->is_model && writer->piece->text && expr->at.length > 0)
        text_append(out, writer->piece->text + expr->at.offset, expr->at.length);
    else if (expr->kind == EXPR_SLOT && names && names[expr->slot])
        text_add(out, names[expr->slot]);
    else if (expr->kind == EXPR_TUPLE)
        write_operands(writer, expr, ", ", true);
    else if (expr->kind == EXPR_OPERATOR && (size_t)expr->op < COUNT_OF(OPERATOR_SIGNS))
        write_operands(writer, expr, OPERATOR_SIGNS[expr->op], nested);
    else if (expr->kind == EXPR_AND || expr->kind == EXPR_OR)
        write_operands(writer, expr, expr->kind == EXPR_AND ? " and " : " or ", nested);
    else
        text_add(out, "…");
}

static void write_setting(const Writer *writer, const char *prefix, const Expr *expr) {
    if (!expr)
        return;
    text_add(writer->out, prefix);
    write_expression(writer, expr, false);
    text_add(writer->out, " ");
}

// As `bd:3` is kept.
static bool is_numbered_sound(Value value) {
    return value_is(value, VALUE_TUPLE) && value.object->count == 2 &&
           value_is(value.object->items[0], VALUE_TEXT) && value_is_numeric(value.object->items[1]);
}

void write_emit(Text *out, const Piece *piece, const Transition *transition) {
    const Expr *emit = transition->settings.emit;
    Value constant = !emit ? BLACK : emit->kind == EXPR_CONSTANT ? emit->constant : UNBOUND;
    if (value_is(constant, VALUE_TEXT))
        text_add(out, value_string(constant));
    else if (is_numbered_sound(constant))
        text_format(out, "%s:%g", value_string(constant.object->items[0]),
                    value_double(constant.object->items[1]));
    else if (!value_is_black(constant))
        write_expression(&(Writer){out, piece, &transition->settings}, emit, false);
}

void write_settings(Text *out, const Piece *piece, const Transition *transition) {
    const Settings *settings = &transition->settings;
    Writer writer = {out, piece, settings};
    write_setting(&writer, "@", settings->duration);
    text_add(out, settings->overlap ? "overlap " : "");
    write_setting(&writer, "delay=", settings->delay);
    if (settings->priority != 0)
        text_format(out, "pri=%" PRId64 " ", settings->priority);
    write_setting(&writer, "w=", settings->weight);
    if (combinator_name(settings->combinator))
        text_format(out, "=> %s", combinator_name(settings->combinator));
    write_setting(&writer, "=> ", settings->transform);
}

void write_guard(Text *out, const Piece *piece, const Transition *transition) {
    write_setting(&(Writer){out, piece, &transition->settings}, "if ", transition->settings.guard);
}

void write_arc_inscription(Text *out, const Piece *piece, const Transition *transition,
                           const Arc *arc) {
    bool is_worded = arc->colour && arc->colour->wording;
    bool is_bare = arc->front && arc->colour && arc->colour->at.length == 0;
    text_add(out, !arc->front ? "" : is_bare ? "front" : "front ");
    if (is_bare)
        return;
    if (!is_worded && arc->weight > 1 && arc->kind != ARC_COUNT && arc->kind != ARC_RESET)
        text_format(out, "%" PRId64 "%s", arc->weight, arc->colour ? "*" : "");
    if (arc->colour)
        write_expression(&(Writer){out, piece, &transition->settings}, arc->colour,
                         arc->weight > 1);
}
