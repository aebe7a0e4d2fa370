// The lines that draw a net: places, chains of arcs, rings and sections.
#include "dsl/syntax/parser.h"
#include "engine/pattern/harmony.h"

#include <strings.h>

enum { HIGHEST_NOTE = 127 };

static bool sees_arrow(Parser *parser) {
    const char *next = scan_peek(&parser->scanner);
    return *next == '-' && *skip_space(next + 1) == '[';
}

// `#d` is a number by that name if the text above has used the name, and otherwise a note.
static bool sees_note_or_chord(Parser *parser) {
    const char *next = scan_peek(&parser->scanner);
    if (*next != '#' || !starts_name(next + 1))
        return false;
    size_t length = word_length(next + 1);
    int64_t note;
    bool is_musical =
        note_letter_read(next + 1, &note) &&
        (next[1] < 'a' || is_digit(next[length]) || note_read(next + 1, &note) >= length);
    return is_musical && (next[1 + length] == '#' ||
                          key_set_find(&parser->spellings, next + 1, length) == NO_INDEX);
}

// `#60`, `#c4`, `'text'`, `"a pattern"` or `(EXPR)`; absent if none of them is next.
static Syntax parse_colour(Parser *parser) {
    if (sees_note_or_chord(parser))
        return parse_note_or_chord(parser);
    if (scan_accept(&parser->scanner, "#"))
        return parse_quantity(parser, "a number, a note or a chord after the '#'");
    char next = *scan_peek(&parser->scanner);
    bool found = next == '\'' || next == '"' || next == '(' || next == '[';
    return found ? parse_operand(parser) : (Syntax){0};
}

static TokenGroup parse_token_group(Parser *parser) {
    static const char WHAT[] = "tokens: a count such as 2 or {n}, or a colour such as #60, "
                               "'text', \"a pattern\" or (EXPR)";
    TokenGroup group = {.colour = parse_colour(parser)};
    if (syntax_given(&group.colour))
        return group;
    group.count = starts_name(scan_peek(&parser->scanner)) ? syntax_expected(parser, WHAT)
                                                           : parse_quantity(parser, WHAT);
    if (scan_accept(&parser->scanner, "*")) {
        group.colour = parse_colour(parser);
        if (!syntax_given(&group.colour))
            syntax_expected(parser, "a colour after the '*', as in 3*#60");
    }
    return group;
}

static void parse_place(Parser *parser, Statement *statement) {
    Scanner *scanner = &parser->scanner;
    VEC(TokenGroup) groups = {0};
    if (scan_accept(scanner, ":") && !scan_sees(scanner, "^")) {
        do
            VEC_PUSH(groups, parse_token_group(parser));
        while (scan_accept_joiner(scanner, ","));
    }
    KEEP_LIST(parser, statement->tokens, groups);
    if (scan_accept(scanner, "^"))
        statement->value = parse_quantity(parser, "a capacity after the '^'");
    else if (!scan_at_statement_end(scanner))
        scan_expected(scanner, "',' and more tokens, or '^' and a capacity");
}

static void note_bound_names(const Syntax *colour) {
    if (colour->kind == SYNTAX_NAME)
        colour->symbol->bound_by_arc = true;
    for (size_t i = 0; colour->kind == SYNTAX_TUPLE && i < colour->count; i++)
        note_bound_names(&colour->items[i]);
}

// Whether `{…}` comes next as a weight, rather than as the start of a name.
static bool sees_computed_weight(Parser *parser) {
    const char *next = scan_peek(&parser->scanner);
    if (*next != '{')
        return false;
    int open = 0;
    do
        open += (*next == '{') - (*next == '}');
    while (*++next && open > 0);
    return *skip_space(next) == '*';
}

static Term parse_term(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    uint32_t start = scan_start(scanner);
    Term term = {.kind = scan_accept(scanner, "&")   ? ARC_READ
                         : scan_accept(scanner, "~") ? ARC_INHIBITOR
                         : scan_accept(scanner, "*") ? ARC_RESET
                                                     : ARC_INPUT};
    term.front = scan_accept(scanner, ">");
    if (starts_number(scan_peek(scanner)) || sees_computed_weight(parser)) {
        Syntax weight = parse_quantity(parser, "a weight");
        term.weight = KEEP(parser, weight);
        if (!scan_accept(scanner, "*"))
            scan_expected(scanner, "'*' after a weight, as in 2*p (a name starts with a letter)");
    }
    term.place = parse_node_name(parser, "a place's name");
    if (scan_sees(scanner, "*"))
        FAIL(parser, term.place.at,
             "a weight is a number or {EXPR}, and comes first, as in 2*p or {n}*p");
    if (scan_sees(scanner, "(")) {
        Syntax colour = parse_bracketed(parser);
        term.colour = colour.kind == SYNTAX_GROUP ? colour.items : KEEP(parser, colour);
    }
    term.at = scan_since(scanner, start);
    if (term.kind == ARC_RESET && (term.weight || term.colour))
        FAIL(parser, term.at, "a reset arc takes whatever is there; write just *p");
    if (term.front && (term.weight || term.kind > ARC_READ))
        FAIL(parser, term.at,
             "a front arc takes or reads one token, as in >p(x) or &>p(x); for the first two, "
             "write >p(x) + >p(y)");
    return term;
}

Side parse_side(Parser *parser) {
    Side side = {0};
    if (scan_at_statement_end(&parser->scanner) || sees_arrow(parser))
        return side;
    VEC(Term) terms = {0};
    do
        VEC_PUSH(terms, parse_term(parser));
    while (scan_accept_joiner(&parser->scanner, "+"));
    KEEP_LIST(parser, side, terms);
    return side;
}

// What follows a sound in `: bd sd ]` or `: bd*2`; a longer word may be a misspelt setting.
static bool sees_another_sound(Parser *parser) {
    const char *next = scan_peek(&parser->scanner);
    return *next == '*' || *next == '~' ||
           (starts_name(next) && word_length(next) < strlen("over") &&
            *skip_space(next + word_length(next)) == ']');
}

static Syntax parse_sound(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    const char *next = scan_peek(scanner);
    uint32_t start = scanner->position;
    Syntax items[2] = {parse_joined_word(parser)};
    if (scan_accept(scanner, ":")) {
        items[1] = parse_quantity(parser, "a sample's number, as in bd:3");
        return syntax_node(parser, SYNTAX_TUPLE, start, items, 2);
    }
    Rat number = rat_parse(next, items[0].at.length);
    if (rat_valid(number) && rat_floor(number) <= HIGHEST_NOTE)
        FAIL(parser, items[0].at, "a bare word here is a sound's name; for a note write #%.*s",
             (int)items[0].at.length, next);
    else if (scan_sees(scanner, "("))
        FAIL(parser, items[0].at,
             "a bare word here is a sound's name; put an expression in brackets, as in "
             ": (note(60)), or a pattern in double quotes");
    else if (sees_another_sound(parser))
        FAIL(parser, scan_here(scanner),
             "a transition emits one sound, or a pattern in double quotes, as in : \"bd sd\"");
    // `{n}` alone stands for its value, which may be a number.
    return items[0].kind == SYNTAX_TEMPLATE && items[0].count == 1 ? items[0].items[0] : items[0];
}

static Syntax parse_emit(Parser *parser) {
    SourceSpan at = scan_here(&parser->scanner);
    const char *next = scan_peek(&parser->scanner);
    if (scan_accept(&parser->scanner, "~") || *next == ']')
        return syntax_constant(parser, BLACK, at);
    if (word_length(next) > 0 || *next == '{')
        return parse_sound(parser);
    Syntax colour = parse_colour(parser);
    return syntax_given(&colour)
               ? colour
               : syntax_expected(parser, "what to emit: bd, #60, \"a pattern\", (EXPR) or ~");
}

static void parse_combinator(Parser *parser, Setting *setting) {
    setting->combinator = COMBINE_TRANSFORM;
    if (scan_sees(&parser->scanner, "(")) {
        setting->value = parse_bracketed(parser);
        return;
    }
    Syntax name = parse_identifier(parser, "a combinator such as rev, or (TRANSFORM)");
    if (name.kind != SYNTAX_NAME)
        return;
    Nearest nearest = {.wanted = name.symbol->name};
    bool is_call = scan_sees(&parser->scanner, "(") || scan_sees(&parser->scanner, ".");
    for (Combinator each = COMBINE_CARRY; each < COMBINE_TRANSFORM && !is_call; each++) {
        if (strcmp(combinator_name(each), nearest.wanted) == 0) {
            setting->combinator = each;
            return;
        }
        nearest_offer(&nearest, combinator_name(each));
    }
    FAIL(parser, name.at, "'%s' is not a combinator%s", nearest.wanted,
         suggest(&nearest, "; any other transform goes in brackets, as in => (fast(3))").text);
}

static const struct {
    const char *word;
    SettingKind kind;
} NAMED_SETTINGS[] = {{"delay", SETTING_DELAY}, {"pri", SETTING_PRIORITY}, {"w", SETTING_WEIGHT}};

static void fail_on_setting(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    const char *next = scan_peek(scanner);
    if (!starts_name(next) || *skip_space(next + word_length(next)) == ']') {
        scan_expected(scanner, "']->' or a setting (@DURATION, : SOUND, if GUARD, => COMBINATOR, "
                               "delay=, pri=, w=, overlap)");
        return;
    }
    Nearest nearest = {.wanted = parser_symbol(parser, next, word_length(next))->name};
    for (size_t i = 0; i < COUNT_OF(NAMED_SETTINGS); i++)
        if (NAMED_SETTINGS[i].word[0] == *next)
            nearest.best = NAMED_SETTINGS[i].word;
    nearest_offer(&nearest, "overlap");
    FAIL(parser, scan_here(scanner), "'%s' is not a setting%s", nearest.wanted,
         suggest(&nearest, "; there are @DURATION, : SOUND, if, =>, delay=, pri=, w= and overlap")
             .text);
}

static void parse_named_setting(Parser *parser, Setting *setting) {
    for (size_t i = 0; i < COUNT_OF(NAMED_SETTINGS); i++) {
        if (!scan_accept_word(&parser->scanner, NAMED_SETTINGS[i].word))
            continue;
        setting->kind = NAMED_SETTINGS[i].kind;
        setting->value = scan_accept(&parser->scanner, "=")
                             ? parse_quantity(parser, "a number or (EXPR)")
                             : syntax_expected(parser, "'=' and a number");
        return;
    }
    fail_on_setting(parser);
}

static Setting parse_setting(Parser *parser, bool after_port) {
    Scanner *scanner = &parser->scanner;
    uint32_t start = scan_start(scanner);
    Setting setting = {.kind = SETTING_OVERLAP};
    if (scan_accept(scanner, "@")) {
        setting = (Setting){SETTING_DURATION, .value = parse_quantity(parser, "a duration")};
    } else if (scan_accept(scanner, ":")) {
        setting = (Setting){SETTING_EMIT, .value = parse_emit(parser)};
    } else if (scan_accept_word(scanner, "if")) {
        setting = (Setting){SETTING_GUARD, .value = parse_condition(parser)};
    } else if (scan_accept_word(scanner, "on") || (after_port && scan_accept(scanner, ","))) {
        setting = (Setting){SETTING_PORT, .value = parse_node_name(parser, "a port's name")};
    } else if (scan_accept(scanner, "=>")) {
        setting.kind = SETTING_COMBINATOR;
        parse_combinator(parser, &setting);
    } else if (!scan_accept_word(scanner, "overlap")) {
        parse_named_setting(parser, &setting);
    }
    setting.at = scan_since(scanner, start);
    return setting;
}

static SettingList parse_settings(Parser *parser, bool in_list) {
    VEC(Setting) settings = {0};
    while (!scan_at_statement_end(&parser->scanner) && !scan_sees(&parser->scanner, "]")) {
        bool after_port = settings.count > 0 && VEC_LAST(settings).kind == SETTING_PORT;
        if (!after_port && in_list && scan_sees(&parser->scanner, ","))
            break;
        VEC_PUSH(settings, parse_setting(parser, after_port));
    }
    SettingList list;
    KEEP_LIST(parser, list, settings);
    return list;
}

static ChainStep parse_link(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    scanner->open_brackets++;
    ChainStep link = {.name =
                          parse_node_name(parser, "a transition's name, as in -[ hit : bd ]->")};
    link.settings = parse_settings(parser, false);
    if (!scan_accept_pair(scanner, "]", "->"))
        scan_expected(scanner, "']->' to end the transition");
    scanner->open_brackets--;
    link.after = parse_side(parser);
    return link;
}

static void note_inputs(Side side) {
    VEC_EACH (term, side)
        if (term->colour)
            note_bound_names(term->colour);
}

static void parse_links(Parser *parser, Statement *statement) {
    VEC(ChainStep) links = {0};
    Side last = statement->chain.before;
    while (scan_accept_pair(&parser->scanner, "-", "[")) {
        note_inputs(last);
        VEC_PUSH(links, parse_link(parser));
        last = VEC_LAST(links).after;
    }
    KEEP_LIST(parser, statement->chain.links, links);
    VEC_EACH (term, last)
        if (term->kind != ARC_INPUT || term->front)
            FAIL(parser, term->at,
                 "a %s arc goes before its transition: move it to the left of the '-['",
                 term->front ? "front" : "read, inhibitor or reset");
    if (!scan_at_statement_end(&parser->scanner))
        scan_expected(&parser->scanner, "'+' and another place, or '-[' and another transition");
}

static void fail_without_arrow(Parser *parser, Side side) {
    static const char *const keywords[] = {"play", "let",  "ring", "feed",
                                           "for",  "part", "join", "sections"};
    Scanner *scanner = &parser->scanner;
    if (scanner->failure.failed)
        return;
    const Syntax *first = &side.items[0].place;
    Nearest nearest = {.wanted = first->kind == SYNTAX_WORD ? first->word : ""};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        nearest_offer(&nearest, keywords[i]);
    if (side.count == 1 && nearest.best && starts_name(scan_peek(scanner)))
        FAIL(parser, first->at, "no statement starts with '%s'%s", nearest.wanted,
             suggest(&nearest, "").text);
    else if (scan_sees(scanner, "="))
        FAIL(parser, first->at,
             "write 'let NAME = …' for a value, 'play NAME = …' for a voice, or 'NAME : 1' for a "
             "place");
    else if (side.items[0].colour && strncasecmp(nearest.wanted, "setcp", strlen("setcp")) == 0)
        FAIL(parser, first->at, "the tempo is set with !cps 0.5 or !bpm 120");
    else if (side.items[0].colour && (scan_sees(scanner, ".") || scan_at_statement_end(scanner)))
        FAIL(parser, first->at, "to hear a pattern, write 'play NAME = ' before it");
    else
        scan_expected(scanner, "':' and this place's tokens, or '-[' and a transition");
}

void parse_place_or_chain(Parser *parser, Statement *statement) {
    Side side = parse_side(parser);
    const Term *first = side.items;
    if (sees_arrow(parser)) {
        statement->kind = STATEMENT_CHAIN;
        statement->chain.before = side;
        parse_links(parser, statement);
    } else if (side.count == 0) {
        scan_expected(&parser->scanner, "a statement");
    } else if (!scan_sees(&parser->scanner, ":") && !scan_sees(&parser->scanner, "^")) {
        fail_without_arrow(parser, side);
    } else if (side.count > 1 || first->kind != ARC_INPUT || first->weight || first->colour ||
               first->front) {
        FAIL(parser, first->at, "a place is declared by its name alone, as in p : 2");
    } else {
        statement->kind = STATEMENT_PLACE;
        statement->name = first->place;
        parse_place(parser, statement);
    }
}

// A drum machine's row, as in "x..x ..x.", becomes a tuple of truths. Absent if none is next.
static Syntax parse_row_of_steps(Parser *parser) {
    const char *next = scan_peek(&parser->scanner);
    if (*next != '"' && *next != '\'')
        return (Syntax){0};
    size_t length = strspn(next + 1, "xX.-~| ");
    if (length == 0)
        length = strspn(next + 1, "01");
    if (next[1 + length] != *next)
        return (Syntax){0};
    VEC(Value) steps = {0};
    for (size_t i = 1; i <= length; i++)
        if (!strchr("| ", next[i]))
            VEC_PUSH(steps, value_bool(strchr("xX1", next[i]) != NULL));
    Value row = store_tuple(parser->store, steps.items, steps.count);
    VEC_FREE(steps);
    return syntax_constant(parser, row, scan_take(&parser->scanner, length + 2));
}

static Syntax parse_ring_operand(Parser *parser) {
    Syntax row = parse_row_of_steps(parser);
    return syntax_given(&row) ? row : parse_condition(parser);
}

void parse_ring(Parser *parser, Statement *statement) {
    Scanner *scanner = &parser->scanner;
    statement->name = parse_node_name(parser, "the ring's name");
    uint32_t start = scan_start(scanner);
    SyntaxVec operands = {0};
    if (scan_open(scanner, "(")) {
        while (!scan_sees(scanner, ")")) {
            VEC_PUSH(operands, parse_ring_operand(parser));
            if (!scan_accept(scanner, ","))
                break;
        }
        scan_close(scanner, ")", start);
    } else if (scan_sees(scanner, "\"") || scan_sees(scanner, "'")) {
        Syntax row = parse_row_of_steps(parser);
        VEC_PUSH(operands, syntax_given(&row) ? row : parse_operand(parser));
    } else {
        scan_expected(scanner, "(PULSES, STEPS), as in ring kick(3, 8) : bd, or steps in quotes");
    }
    statement->value = syntax_node(parser, SYNTAX_TUPLE, start, operands.items, operands.count);
    if (operands.count < 1 || operands.count > 3)
        FAIL(parser, statement->value.at, RING_FORMS);
    VEC_FREE(operands);
    statement->ring_settings = parse_settings(parser, false);
}

// `loop` is a section's name unless another name follows it.
static bool accept_loop(Parser *parser) {
    const char *next = scan_peek(&parser->scanner);
    if (strncmp(next, "loop", strlen("loop")) != 0 || space_length(next + strlen("loop")) == 0)
        return false;
    next = skip_space(next + strlen("loop"));
    return (starts_name(next) || *next == '{') && scan_accept_word(&parser->scanner, "loop");
}

void parse_sections(Parser *parser, Statement *statement) {
    VEC(ChainStep) list = {0};
    size_t loop = SIZE_MAX;
    do {
        SourceSpan at = scan_here(&parser->scanner);
        if (accept_loop(parser)) {
            if (loop != SIZE_MAX)
                FAIL(parser, at, "the sections can loop back to only one point; keep one 'loop'");
            loop = list.count;
        }
        ChainStep section = {
            .name = parse_node_name(parser, "a section, as in sections verse @8, chorus @4")};
        if (starts_name(scan_peek(&parser->scanner)))
            scan_expected(&parser->scanner, "a length such as @8, or ',' and the next section");
        section.settings = parse_settings(parser, true);
        VEC_PUSH(list, section);
    } while (scan_accept_joiner(&parser->scanner, ","));
    statement->sections.loop = MIN_OF(loop, list.count);
    KEEP_LIST(parser, statement->sections.list, list);
}
