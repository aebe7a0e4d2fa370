#include "models/ml/inscriptions.h"

#include "models/primitives.h"

// `[]` on a place of lists is a token, while `empty` is none; so the reading that the expression
// was written for is tried first. On a place of units, a number counts tokens.
static void check_tokens(Ml *ml, MlNode *node, Type *colour) {
    Type *type = ml_type_of(ml, node), *multiset = type_multiset(&ml->types, colour);
    if (ml->failure.failed)
        return;
    bool written_as_many = type_resolved(type)->is_multiset;
    if (colour == ml->unit && type_resolved(type) == ml->integer) {
        node->form = TOKENS_COUNTED;
        return;
    }
    bool many = written_as_many && types_unify(&ml->types, type, multiset);
    if (!many && types_unify(&ml->types, type, colour))
        node->form = TOKENS_ONE;
    else if (many || types_unify(&ml->types, type, multiset))
        node->form = TOKENS_MANY;
    else
        ml_require(ml, node->at, type, written_as_many ? multiset : colour);
}

static void check_inscription(Ml *ml, MlNode *node, const MlSymbol *set, InscriptionUse use) {
    if (!node->is_timed || (node->kind != NODE_SUM && node->kind != NODE_IF &&
                            node->kind != NODE_DELAY && node->kind != NODE_STAMP)) {
        check_tokens(ml, node, set->type);
        return;
    }
    if (!set->is_timed)
        failure_set(&ml->failure, node->at, "this has a time, but the colour set `%s` is not timed",
                    set->name);
    if (use == ON_INPUT)
        failure_set(&ml->failure, node->at, "taking a token ahead of its time is not supported");
    if (node->kind == NODE_STAMP && use != ON_MARKING)
        failure_set(&ml->failure, node->at,
                    "only an initial marking can have `@`; an arc has `@+`");
    for (size_t i = 0; i < node->count; i++) {
        if (node->kind == NODE_IF && i == 0)
            ml_check(ml, node->items[i], ml->boolean);
        else if (node->kind != NODE_IF && node->kind != NODE_SUM && i == 1)
            ml_check(ml, node->items[i], ml->integer);
        else
            check_inscription(ml, node->items[i], set, use);
    }
}

MlNode *ml_read_inscription(Ml *ml, MlParser *parser, const MlSymbol *set, InscriptionUse use) {
    MlNode *node = ml_parse_inscription(parser);
    ml_expect_end(parser);
    if (!ml->failure.failed)
        check_inscription(ml, node, set, use);
    return node;
}

void ml_delay_terms(Ml *ml, ArcTerms *terms, size_t first, Expr delay) {
    for (size_t i = first; i < terms->count; i++) {
        ArcTerm *term = &terms->items[i];
        term->expr = make_primitive(ml->loader, term->is_multiset ? &list_stamp : &colour_stamp,
                                    term->expr.at, (Expr[]){term->expr, delay}, 2);
    }
}

static void add_multiple(Ml *ml, ArcTerms *terms, Expr count, Expr colour) {
    VEC_PUSH(*terms, (ArcTerm){colour, 1, false});
    terms_scale(ml->loader, terms, terms->count - 1, count);
}

// Sums and multiples are taken apart, so that the patterns in them can bind variables.
static void lower_multiset(Ml *ml, const MlNode *node, ArcTerms *terms) {
    const MlSymbol *function = node->kind == NODE_APPLY ? node->items[0]->symbol : NULL;
    if (node->kind == NODE_SUM) {
        for (size_t i = 0; i < node->count; i++)
            lower_multiset(ml, node->items[i], terms);
    } else if (node->kind == NODE_LIST) {
        for (size_t i = 0; i < node->count; i++)
            VEC_PUSH(*terms, (ArcTerm){ml_lower(ml, node->items[i]), 1, false});
    } else if (function && strcmp(function->name, "`") == 0 && node->items[1]->kind == NODE_TUPLE) {
        MlNode *const *operands = node->items[1]->items;
        Expr count = ml_lower(ml, operands[0]), colour = ml_lower(ml, operands[1]);
        if (!ml->failure.failed)
            add_multiple(ml, terms, count, colour);
    } else {
        Expr list = ml_lower(ml, node);
        if (!ml->failure.failed)
            terms_add_list(terms, list);
    }
}

static void lower_timed_choice(Ml *ml, const MlNode *node, ArcTerms *terms) {
    Expr parts[3] = {ml_lower(ml, node->items[0])};
    for (size_t i = 1; i < COUNT_OF(parts); i++) {
        ArcTerms branch = {0};
        ml_lower_inscription(ml, node->items[i], &branch);
        parts[i] = terms_as_list(ml->loader, &branch, node->items[i]->at);
        VEC_FREE(branch);
    }
    if (!ml->failure.failed)
        terms_add_list(terms,
                       make_node(ml->loader, (Expr){.kind = EXPR_IF, .at = node->at}, parts, 3));
}

void ml_lower_inscription(Ml *ml, const MlNode *node, ArcTerms *terms) {
    size_t first = terms->count;
    if (node->is_timed && node->kind == NODE_IF) {
        lower_timed_choice(ml, node, terms);
    } else if (node->is_timed && node->kind == NODE_SUM) {
        for (size_t i = 0; i < node->count; i++)
            ml_lower_inscription(ml, node->items[i], terms);
    } else if (node->is_timed) {
        ml_lower_inscription(ml, node->items[0], terms);
        ml_delay_terms(ml, terms, first, ml_lower(ml, node->items[1]));
    } else if (node->form == TOKENS_MANY) {
        lower_multiset(ml, node, terms);
    } else if (node->form == TOKENS_COUNTED) {
        add_multiple(ml, terms, ml_lower(ml, node), make_constant(BLACK, node->at));
    } else {
        VEC_PUSH(*terms, (ArcTerm){ml_lower(ml, node), 1, false});
    }
}
