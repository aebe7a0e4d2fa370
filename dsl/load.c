// The order of a load: read the text, name everything at the top level, build the nets, and only
// then work out the voices, feeds and checks that speak of them.
#include "dsl/load.h"

#include "dsl/assemble/control_warnings.h"
#include "dsl/assemble/draft.h"
#include "dsl/assemble/mixing.h"
#include "dsl/assemble/tempo.h"

// Source spans are 32 bits wide, and a longer text would pass the limit on syntax anyway.
enum { TEXT_BYTES_MAX = 64 << 20 };

static const char DEFAULT_NET[] = "net";

static bool check_encoding(Loader *loader, uint32_t offset, size_t length) {
    const char *text = loader->reporter.text;
    for (size_t end = offset + length, step; offset < end; offset += (uint32_t)step) {
        step = text[offset] > 0 && text[offset] < 0x7f ? 1 : character_length(text + offset);
        if (step == 0)
            return load_error(loader, (SourceSpan){offset, 1},
                              "this is not UTF-8 text%s; save the file as UTF-8",
                              text[offset] ? "" : ", as it holds a zero byte");
    }
    return true;
}

static bool take_text(Loader *loader, const char *text, size_t length, LoadOptions options) {
    Text all = {0};
    text_append(&all, text, length);
    for (size_t i = 0; options.used && i < options.used->list.count; i++) {
        const UsedFile *file = &options.used->list.items[i];
        VEC_PUSH(all, '\0');
        assert(file->offset == all.count);
        text_append(&all, text_string(&file->text), file->text.count);
    }
    size_t with_used = all.count;
    for (size_t i = 0; i < options.definition_count; i++) {
        VEC_PUSH(all, '\0');
        text_add(&all, options.definitions[i]);
    }
    loader->piece->text = arena_copy(&loader->piece->arena, text_string(&all), with_used + 1, 1);
    loader->reporter.text = loader->parser.scanner.text =
        arena_copy(&loader->scratch, text_string(&all), all.count + 1, 1);
    loader->reporter.piece_length = (uint32_t)with_used;
    loader->bytes_of_text = loader->piece->arena.reserved + loader->scratch.reserved;
    VEC_FREE(all);
    bool is_text = check_encoding(loader, 0, length);
    for (size_t i = 0; is_text && options.used && i < options.used->list.count; i++) {
        const UsedFile *file = &options.used->list.items[i];
        is_text = check_encoding(loader, file->offset, file->text.count);
    }
    return is_text;
}

static void apply_overrides(Loader *loader, LoadOptions options) {
    uint32_t offset = loader->reporter.piece_length + 1;
    for (size_t i = 0; i < options.definition_count; i++) {
        size_t length = strlen(options.definitions[i]);
        const Statement *let = check_encoding(loader, offset, length)
                                   ? parse_definition(&loader->parser, offset)
                                   : NULL;
        offset += (uint32_t)length + 1;
        if (!let)
            continue;
        Symbol *symbol = let->name.symbol;
        symbol->override = let;
        if (symbol->has_let)
            continue;
        Nearest nearest = {.wanted = symbol->name};
        VEC_EACH (each, loader->parser.symbols)
            if ((*each)->has_let)
                nearest_offer(&nearest, (*each)->name);
        load_error(loader, let->name.at, "the piece has no 'let %s' to override%s", symbol->name,
                   suggest(&nearest, "").text);
    }
}

static void report_twin(Loader *loader, const Syntax *name, const char *what, SourceSpan first) {
    const UsedFile *file = used_file_at(loader->used, first);
    if (report_is_wanted(&loader->reporter, SEVERITY_ERROR, name->at))
        load_error(loader, name->at, "there is already %s '%s', on line %u%s%s; rename one of them",
                   what, name->symbol->name, line_of(loader, first), file ? " of " : "",
                   file ? file->name : "");
}

static void define_global(Loader *loader, const Statement *let) {
    Symbol *symbol = let->name.symbol;
    if (symbol->global) {
        report_twin(loader, &let->name, "a value", symbol->global->at);
        return;
    }
    symbol->global = ARENA_NEW(&loader->scratch, Definition, 1);
    *symbol->global = definition_of_let(let, NULL);
    symbol->global->global = true;
    VEC_PUSH(loader->lets, symbol->global);
}

static void define_part(Loader *loader, const Statement *part) {
    Symbol *symbol = part->name.symbol;
    if (symbol->part)
        report_twin(loader, &part->name, "a part", symbol->part->name.at);
    else
        symbol->part = part;
}

static void define_used(Loader *loader, const Block *file) {
    VEC_EACH (statement, *file) {
        if (statement->kind == STATEMENT_LET)
            define_global(loader, statement);
        else if (statement->kind == STATEMENT_PART)
            define_part(loader, statement);
        else if (statement->kind != STATEMENT_USE)
            load_error(
                loader, statement->at,
                "a file that is used may hold only let, part and use; move this to the piece");
    }
}

static bool holds_any(const Block *block, bool (*wanted)(const Statement *)) {
    VEC_EACH (each, *block) {
        bool has_body = each->kind == STATEMENT_FOR || each->kind == STATEMENT_IF;
        if (wanted(each) || (has_body && holds_any(each->control.body, wanted)) ||
            (has_body && each->control.otherwise && holds_any(each->control.otherwise, wanted)))
            return true;
    }
    return false;
}

static void start_section(Loader *loader, const Statement *header) {
    bool named = syntax_given(&header->name);
    Section section = {.name = named ? header->name.symbol->name : DEFAULT_NET,
                       .at = named ? header->name.at : header->at,
                       .block.items = header + 1,
                       .index = named ? 0 : NO_INDEX};
    Section *last = &VEC_LAST(loader->sections);
    if (last->at.length > 0 || strcmp(section.name, DEFAULT_NET) != 0) {
        VEC_PUSH(loader->sections, section);
        return;
    }
    // What stands above the first header belongs to the net `net` as well.
    section.block = last->block;
    section.block.count++;
    *last = section;
}

static void name_nets(Loader *loader) {
    Piece *piece = loader->piece;
    VEC_EACH (section, loader->sections) {
        bool may_have_lost_lines = loader->parser.broken.count > 0 && loader->sections.count == 1;
        if (section->index == NO_INDEX && !holds_any(&section->block, statement_shapes_net) &&
            !may_have_lost_lines)
            continue;
        Syntax name = {.at = section->at};
        name.symbol = parser_symbol(&loader->parser, section->name, strlen(section->name));
        if (name.symbol->net)
            report_twin(loader, &name, "a net", name.symbol->net->at);
        else
            name.symbol->net = section;
        section->index = (uint32_t)piece->nets.count;
        VEC_PUSH(piece->nets, NULL);
        if (piece->nets.count > NETS_MAX)
            load_limit(loader, section->at, NETS_MAX, "nets");
    }
}

static void name_top_level(Loader *loader, const Block *all) {
    VEC_PUSH(loader->sections,
             (Section){.name = DEFAULT_NET, .block.items = all->items, .index = NO_INDEX});
    VEC_EACH (statement, *all) {
        if (statement->kind == STATEMENT_HEADER) {
            start_section(loader, statement);
            continue;
        }
        VEC_LAST(loader->sections).block.count++;
        if (statement->kind == STATEMENT_LET)
            define_global(loader, statement);
        if (statement->kind == STATEMENT_PART)
            define_part(loader, statement);
        if (statement->kind == STATEMENT_USE && !loader->used)
            load_error(loader, statement->at, "no file can be used here");
    }
    name_nets(loader);
}

// Even a `let` that nothing uses has its errors reported.
static void finish_lets(Loader *loader) {
    for (size_t i = 0; i < loader->lets.count; i++) {
        Definition *let = loader->lets.items[i];
        loader->unwinding = false;
        loader->context =
            (Context){.scope = let->global ? NULL : let, .statement_scope = let->outer};
        check_names(loader, let->syntax);
        if (!is_function(let))
            definition_force(loader, let, let->at);
    }
    loader->context = (Context){0};
}

static bool is_play_line(const Statement *statement) {
    return statement->kind == STATEMENT_PLAY;
}

static void load_statements(Loader *loader, LoadOptions options) {
    size_t errors = loader->reporter.diagnostics->error_count;
    Block all = parse_piece(&loader->parser);
    VEC(Block) used = {0};
    for (size_t i = 0; loader->used && i < loader->used->list.count; i++)
        VEC_PUSH(used, parse_used_file(&loader->parser, loader->used->list.items[i].offset));
    apply_overrides(loader, options);
    VEC_EACH (file, used)
        define_used(loader, file);
    VEC_FREE(used);
    name_top_level(loader, &all);
    VEC_EACH (section, loader->sections)
        section_build(loader, section, section->at);
    VEC_EACH (section, loader->sections)
        if (options.seed && section->net)
            section->net->rules.seed = *options.seed;
    VEC_EACH (section, loader->sections)
        run_postponed(loader, section, false);
    if (!holds_any(&all, is_play_line) && !loader->exhausted)
        add_default_voices(loader);
    finish_mixing(loader);
    VEC_EACH (section, loader->sections)
        run_postponed(loader, section, true);
    finish_lets(loader);
    tempo_finish(loader);
    if (!loader->exhausted) {
        check_dependencies(loader);
        check_front_arcs(loader);
    }
    if (loader->reporter.diagnostics->error_count == errors)
        keep_rules(loader);
    if (loader->reporter.diagnostics->error_count == errors)
        tempo_find_first(loader);
    if (loader->reporter.diagnostics->error_count == errors)
        warn_of_the_unmeant(loader);
}

static void load_text(Loader *loader, LoadOptions options) {
    Syntax pattern;
    if (options.allow_bare_expression && parse_bare_expression(&loader->parser, &pattern)) {
        apply_overrides(loader, options);
        add_voice(loader, "main", pattern.at, &pattern);
        finish_mixing(loader);
        if (loader->reporter.diagnostics->error_count == 0)
            warn_of_controls(loader);
    } else {
        load_statements(loader, options);
    }
}

static void loader_free(Loader *loader) {
    VEC_EACH (section, loader->sections)
        VEC_FREE(section->postponed);
    VEC_FREE(loader->sections);
    VEC_FREE(loader->lets);
    key_set_free(&loader->voice_names);
    arena_free(&loader->scratch);
    parser_free(&loader->parser);
}

Piece *load_piece(const char *text, size_t length, LoadOptions options, Diagnostics *diagnostics) {
    if (length > TEXT_BYTES_MAX) {
        diagnose(diagnostics, SEVERITY_ERROR, NOWHERE,
                 "the piece is longer than %d megabytes, which is the limit", TEXT_BYTES_MAX >> 20);
        return NULL;
    }
    if (options.used && options.used->failure.failed) {
        const Failure *failure = &options.used->failure;
        diagnose(diagnostics, SEVERITY_ERROR, failure->at, "%s", failure->message);
        return NULL;
    }
    size_t first = diagnostics->list.count, errors = diagnostics->error_count;
    Loader loader = {.piece = piece_new(),
                     .used = options.used,
                     .reporter.diagnostics = diagnostics,
                     .budget.steps_left = LOAD_STEPS_MAX};
    loader.parser = (Parser){.store = loader.piece->store, .reporter = &loader.reporter};
    if (take_text(&loader, text, length, options))
        load_text(&loader, options);
    reporter_finish(&loader.reporter, first);
    loader_free(&loader);
    if (diagnostics->error_count == errors)
        return loader.piece;
    piece_free(loader.piece);
    return NULL;
}
