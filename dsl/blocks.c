#include "dsl/blocks.h"

#include "dsl/messages.h"
#include "dsl/syntax/parser.h"

static const char DEFAULT_NET[] = "net";

// What a top-level statement belongs to.
typedef enum { OF_PIECE, NET_HEADER, NET_SHAPE, NET_SETTING } StatementRole;

typedef struct {
    uint32_t begin, end; // of its whole lines, with the newline
    StatementRole role;
    const char *net; // of its section; NULL above the first header
    Strings keys;    // what it defines, such as "play kick"
    bool is_broken;
    bool is_used; // by a merge: it has been replaced, or has been put in
} TopStatement;

typedef struct {
    Text text; // with no byte-order mark, and a newline at the end
    Diagnostics diagnostics;
    Reporter reporter;
    Parser parser;
    VEC(TopStatement) entries; // in the order of the text
} StatementListing;

static void add_key(TopStatement *entry, const char *kind, const char *text, SourceSpan at) {
    Text key = {0};
    text_format(&key, "%s ", kind);
    for (const char *each = text + at.offset; each < text + at.offset + at.length; each++)
        if (!strchr(" \t\r\n", *each))
            text_append(&key, each, 1);
    VEC_PUSH(entry->keys, key.items);
}

static void describe_directive(TopStatement *entry, const char *text, const Statement *statement) {
    DirectiveKind kind = statement->directive.kind;
    bool is_single = kind <= DIRECTIVE_FINAL || kind == DIRECTIVE_CPS || kind == DIRECTIVE_BPM ||
                     kind == DIRECTIVE_QUANTIZE || kind == DIRECTIVE_END;
    SourceSpan at = statement->at;
    // A `!midi` line is known by what it joins, so that its range can be changed.
    if (kind == DIRECTIVE_MIDI) {
        const Side *places = &statement->directive.places;
        SourceSpan target = places->count > 0 ? places->items->at : statement->value.at;
        at.length = target.offset + target.length - at.offset;
    }
    add_key(entry, directive_name(kind == DIRECTIVE_BPM ? DIRECTIVE_CPS : kind), text,
            is_single ? NOWHERE : at);
    if (kind < DIRECTIVE_CPS && entry->role == OF_PIECE)
        entry->role = NET_SETTING;
}

// A `for` or an `if` is known by all that it holds, but for its own `let`s.
static void describe(TopStatement *entry, const char *text, const Statement *statement,
                     bool is_inner) {
    if (statement_shapes_net(statement))
        entry->role = NET_SHAPE;
    else if (statement->kind == STATEMENT_HEADER)
        entry->role = NET_HEADER;
    else if (statement->kind == STATEMENT_DIRECTIVE)
        describe_directive(entry, text, statement);
    else if (statement->kind == STATEMENT_PLAY)
        add_key(entry, "play", text, statement->name.at);
    else if (statement->kind == STATEMENT_MIX)
        add_key(entry, statement->orbit ? "orbit" : "mix", text,
                statement->orbit ? statement->orbit->at : statement->name.at);
    else if (statement->kind == STATEMENT_ALL)
        add_key(entry, "all", text, NOWHERE);
    else if (statement->kind == STATEMENT_PART)
        add_key(entry, "part", text, statement->name.at);
    else if (statement->kind == STATEMENT_LET && !is_inner)
        add_key(entry, "let", text, statement->name.at);
    else if (statement->kind == STATEMENT_FOR || statement->kind == STATEMENT_IF)
        for (int side = 0; side < 2; side++) {
            const Block *body = side ? statement->control.otherwise : statement->control.body;
            for (size_t i = 0; body && i < body->count; i++)
                describe(entry, text, &body->items[i], true);
        }
    else if (statement->kind != STATEMENT_LET)
        add_key(entry, "other", text, statement->at);
}

static TopStatement entry_over(const StatementListing *listing, SourceSpan at) {
    const char *text = text_string(&listing->text);
    TopStatement entry = {.begin = at.offset, .end = at.offset + MAX_OF(at.length, 1) - 1};
    while (entry.begin > 0 && strchr(" \t", text[entry.begin - 1]))
        entry.begin--;
    entry.end += (uint32_t)strcspn(text + entry.end, "\r\n");
    entry.end += text[entry.end] == '\r';
    entry.end += text[entry.end] == '\n';
    return entry;
}

static int by_position(const void *a, const void *b) {
    return COMPARE(((const TopStatement *)a)->begin, ((const TopStatement *)b)->begin);
}

static void start_parser(StatementListing *listing) {
    listing->reporter = (Reporter){&listing->diagnostics, text_string(&listing->text),
                                   .piece_length = (uint32_t)listing->text.count};
    listing->parser = (Parser){.scanner.text = text_string(&listing->text),
                               .store = store_new(NULL),
                               .reporter = &listing->reporter};
}

static void stop_parser(StatementListing *listing) {
    reporter_finish(&listing->reporter, 0);
    diagnostics_free(&listing->diagnostics);
    listing->diagnostics = (Diagnostics){0};
    store_free(listing->parser.store);
    parser_free(&listing->parser);
}

// A bare expression is the voice `main`, as it is when it is played by itself.
static void name_bare_expression(StatementListing *listing) {
    Syntax expression;
    start_parser(listing);
    bool is_bare =
        parse_bare_expression(&listing->parser, &expression) && expression.kind != SYNTAX_BROKEN;
    stop_parser(listing);
    if (!is_bare)
        return;
    const char *text = listing->text.items, *start = skip_blank(text);
    Text named = {0};
    text_format(&named, "%.*splay main = %s", (int)(start - text), text, start);
    VEC_FREE(listing->text);
    listing->text = named;
}

static void list_statements(StatementListing *listing) {
    start_parser(listing);
    Block all = parse_piece(&listing->parser);
    const char *net = NULL;
    VEC_EACH (statement, all) {
        if (statement->value.kind == SYNTAX_BROKEN)
            continue;
        TopStatement entry = entry_over(listing, statement->at);
        describe(&entry, listing->text.items, statement, false);
        if (entry.role == NET_HEADER)
            net = syntax_given(&statement->name) ? statement->name.symbol->name : DEFAULT_NET;
        entry.net = net;
        VEC_PUSH(listing->entries, entry);
    }
}

static void listing_open(StatementListing *listing, const Text *text) {
    *listing = (StatementListing){0};
    const char *start = text_string(text);
    text_add(&listing->text, start + (strncmp(start, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0));
    if (listing->text.count == 0 || VEC_LAST(listing->text) != '\n')
        text_add(&listing->text, "\n");
    name_bare_expression(listing);
    list_statements(listing);
}

static void forget_entries(StatementListing *listing) {
    VEC_EACH (entry, listing->entries)
        strings_free(&entry->keys);
    VEC_FREE(listing->entries);
    stop_parser(listing);
}

static void listing_close(StatementListing *listing) {
    forget_entries(listing);
    VEC_FREE(listing->text);
}

static void write_entry(Text *out, const StatementListing *listing, const TopStatement *entry) {
    text_append(out, listing->text.items + entry->begin, entry->end - entry->begin);
}

static const char *net_of(const TopStatement *entry) {
    return entry->net ? entry->net : DEFAULT_NET;
}

static bool is_in(const TopStatement *entry, const char *net) {
    return entry->role != OF_PIECE && strcmp(net_of(entry), net) == 0;
}

static bool has_role(const StatementListing *listing, const char *net, StatementRole role) {
    VEC_EACH (entry, listing->entries)
        if (entry->role == role && is_in(entry, net))
            return true;
    return false;
}

static const char *voice_of(const char *key) {
    return strncmp(key, "play ", strlen("play ")) == 0 ? key + strlen("play ") : NULL;
}

static bool plays(const StatementListing *listing, const char *voice) {
    VEC_EACH (entry, listing->entries)
        VEC_EACH (key, entry->keys)
            if (voice_of(*key) && (!voice || strcmp(voice_of(*key), voice) == 0))
                return true;
    return false;
}

// The names of its nets.
static KeySet nets_of(const StatementListing *listing) {
    KeySet nets = {0};
    VEC_EACH (entry, listing->entries)
        if (entry->role == NET_SHAPE || entry->role == NET_HEADER)
            key_set_add(&nets, net_of(entry), strlen(net_of(entry)));
    return nets;
}

static bool holds(const KeySet *names, const char *name) {
    return key_set_find(names, name, strlen(name)) != NO_INDEX;
}

typedef struct {
    StatementListing piece, block;
    KeySet nets;           // the piece's
    KeySet keys;           // the block's, each with its net unless it is the piece's
    Indices owners;        // the first of the block's entries with each of those
    KeySet shaped, headed; // the nets for which the block has such lines
    Text *out;
} Merge;

// Gives a net to the block's lines that have no header above them.
static bool place_headless(Merge *merge, const char *net, Text *messages) {
    bool is_plain = merge->nets.keys.count == 0 || holds(&merge->nets, DEFAULT_NET);
    if (net && !holds(&merge->nets, net))
        return message_error(messages, "there is no net `%s`; start a new one with `#petri %s`",
                             net, net);
    VEC_EACH (entry, merge->block.entries) {
        if (entry->net || entry->role == OF_PIECE)
            continue;
        bool is_clear = is_plain || (entry->role == NET_SETTING && merge->nets.keys.count == 1);
        if (!net && !is_clear)
            return message_error(messages,
                                 "a block replaces a net whole: start it with the net's `#petri` "
                                 "line, or say which net it is with --net");
        entry->net = net ? net : is_plain ? DEFAULT_NET : merge->nets.keys.items[0].bytes;
    }
    return true;
}

static uint32_t number_key(Merge *merge, const TopStatement *entry, const char *key, bool adds) {
    Text whole = {0};
    text_format(&whole, "%s %s", entry->role == OF_PIECE ? "" : net_of(entry), key);
    uint32_t number = adds ? key_set_add(&merge->keys, whole.items, whole.count)
                           : key_set_find(&merge->keys, whole.items, whole.count);
    VEC_FREE(whole);
    return number;
}

static void index_block(Merge *merge) {
    VEC_EACH (entry, merge->block.entries) {
        if (entry->role == NET_SHAPE || entry->role == NET_HEADER)
            key_set_add(entry->role == NET_SHAPE ? &merge->shaped : &merge->headed, net_of(entry),
                        strlen(net_of(entry)));
        VEC_EACH (key, entry->keys)
            if (number_key(merge, entry, *key, true) == merge->owners.count)
                VEC_PUSH(merge->owners, (uint32_t)(entry - merge->block.entries.items));
    }
}

static void put_in(Merge *merge, TopStatement *entry) {
    if (!entry->is_used)
        write_entry(merge->out, &merge->block, entry);
    entry->is_used = true;
}

static void put_net_in(Merge *merge, const char *net) {
    VEC_EACH (entry, merge->block.entries) {
        entry->is_used |= is_in(entry, net) && entry->role == NET_HEADER;
        if (is_in(entry, net))
            put_in(merge, entry);
    }
}

// Writes the entry, or what replaces it. A net that comes with its header loses its settings too.
static void merge_entry(Merge *merge, const TopStatement *old) {
    const char *net = net_of(old);
    bool goes = old->role != OF_PIECE && old->role != NET_HEADER && holds(&merge->shaped, net) &&
                (old->role == NET_SHAPE || holds(&merge->headed, net));
    VEC_EACH (key, old->keys) {
        uint32_t number = number_key(merge, old, *key, false);
        goes |= number != NO_INDEX;
        if (number != NO_INDEX && old->role == OF_PIECE)
            put_in(merge, &merge->block.entries.items[merge->owners.items[number]]);
    }
    if (!goes)
        write_entry(merge->out, &merge->piece, old);
    if (old->role != OF_PIECE)
        put_net_in(merge, net);
}

// With no `play` line each net is a voice. The first such line must not silence those that it does
// not speak of.
static void keep_default_voices(Merge *merge) {
    if (plays(&merge->piece, NULL) || !plays(&merge->block, NULL))
        return;
    VEC_EACH (net, merge->nets.keys)
        if (!holds(&merge->block.parser.spellings, net->bytes) && !plays(&merge->block, net->bytes))
            text_format(merge->out, "play %s = %s\n", net->bytes, net->bytes);
}

static void write_merged(Merge *merge) {
    const StatementListing *piece = &merge->piece;
    uint32_t written = 0;
    VEC_EACH (old, piece->entries) {
        text_append(merge->out, piece->text.items + written, MAX_OF(old->begin, written) - written);
        merge_entry(merge, old);
        written = old->end;
    }
    text_add(merge->out, piece->text.items + written);
    VEC_EACH (entry, merge->block.entries) {
        if (entry->role == OF_PIECE) {
            put_in(merge, entry);
        } else if (!entry->is_used) {
            text_format(merge->out, "#petri %s\n", net_of(entry));
            put_net_in(merge, net_of(entry));
        }
    }
    keep_default_voices(merge);
}

static bool is_sound(StatementListing *block, Text *messages) {
    Source source = {.name = "<block>", .text = block->text};
    VEC_EACH (diagnostic, block->diagnostics.list)
        if (diagnostic->severity == SEVERITY_ERROR)
            message_at(messages, &source, SEVERITY_ERROR, diagnostic->at, diagnostic->message);
    return block->diagnostics.error_count == 0 &&
           (block->entries.count > 0 || message_error(messages, "the block has no statement"));
}

bool block_merge(const Text *piece, const Text *block, const char *net, Text *merged,
                 Text *messages) {
    Merge merge = {.out = merged};
    listing_open(&merge.piece, piece);
    listing_open(&merge.block, block);
    merge.nets = nets_of(&merge.piece);
    bool fine = (strlen(text_string(block)) == block->count ||
                 message_error(messages, "the block holds a zero byte; save it as UTF-8")) &&
                (merge.piece.diagnostics.error_count == 0 ||
                 message_error(messages, "a block can only go into a piece in the notation")) &&
                is_sound(&merge.block, messages) && place_headless(&merge, net, messages);
    if (fine) {
        index_block(&merge);
        write_merged(&merge);
    }
    key_set_free(&merge.nets);
    key_set_free(&merge.keys);
    key_set_free(&merge.shaped);
    key_set_free(&merge.headed);
    VEC_FREE(merge.owners);
    listing_close(&merge.block);
    listing_close(&merge.piece);
    return fine;
}

// `v{i}` becomes `v*`.
static void add_glob(Strings *globs, const char *name) {
    Text glob = {0};
    for (int depth = 0; *name; name++) {
        if (depth == 0)
            text_append(&glob, *name == '{' ? "*" : name, 1);
        depth += (*name == '{') - (*name == '}');
    }
    strings_add(globs, text_string(&glob));
    VEC_FREE(glob);
}

void block_voices(const Text *block, Strings *globs) {
    StatementListing listing;
    listing_open(&listing, block);
    VEC_EACH (entry, listing.entries)
        VEC_EACH (key, entry->keys)
            if (voice_of(*key))
                add_glob(globs, voice_of(*key));
    KeySet nets = nets_of(&listing);
    for (size_t i = 0; !plays(&listing, NULL) && i < nets.keys.count; i++)
        strings_add(globs, nets.keys.items[i].bytes);
    key_set_free(&nets);
    listing_close(&listing);
}

static bool has_empty_line(const char *text, uint32_t from, uint32_t to) {
    for (; from < to; from += (uint32_t)strcspn(text + from, "\n") + 1)
        if (text[from + strspn(text + from, " \t\r")] == '\n')
            return true;
    return false;
}

// Where a half-typed statement above the cursor has run on past an empty line, as one with an open
// bracket does, its lines up to there are blanked. Returns whether there was one.
static bool blank_runaway(StatementListing *listing, uint32_t offset) {
    char *text = listing->text.items;
    VEC_EACH (entry, listing->entries) {
        if (!entry->is_broken || !has_empty_line(text, entry->begin, MIN_OF(entry->end, offset)))
            continue;
        for (uint32_t at = entry->begin; !has_empty_line(text, at, at + 1); at++)
            for (; text[at] != '\n'; at++)
                text[at] = ' ';
        return true;
    }
    return false;
}

// Marks the entries that hold an error, and adds those that the parser left out.
static void find_broken(StatementListing *listing) {
    size_t whole = listing->entries.count;
    VEC_EACH (diagnostic, listing->diagnostics.list)
        VEC_EACH (entry, listing->entries)
            entry->is_broken |= diagnostic->severity == SEVERITY_ERROR &&
                                diagnostic->at.offset >= entry->begin &&
                                diagnostic->at.offset < entry->end;
    VEC_EACH (span, listing->parser.broken) {
        TopStatement broken = entry_over(listing, *span);
        broken.is_broken = true;
        bool is_inner = false;
        for (const TopStatement *entry = listing->entries.items;
             entry < listing->entries.items + whole; entry++)
            is_inner |= broken.begin >= entry->begin && broken.begin < entry->end;
        if (!is_inner)
            VEC_PUSH(listing->entries, broken);
    }
    VEC_SORT(listing->entries, by_position);
}

static void choose_paragraph(StatementListing *listing, uint32_t offset) {
    const char *text = listing->text.items;
    TopStatement *entries = listing->entries.items;
    while (offset > 0 && text[offset - 1] != '\n')
        offset--;
    for (size_t first = 0, last = 0; first < listing->entries.count; first = ++last) {
        while (last + 1 < listing->entries.count &&
               !has_empty_line(text, entries[last].end, entries[last + 1].begin))
            last++;
        if (has_empty_line(text, offset, entries[first].begin) ||
            has_empty_line(text, entries[last].end, offset + 1))
            continue;
        for (size_t i = first; i <= last; i++)
            entries[i].is_used = true;
    }
}

void block_around(const Text *buffer, uint32_t offset, Text *block) {
    enum { RUNAWAYS_MAX = 16 };
    StatementListing listing;
    listing_open(&listing, buffer);
    offset = MIN_OF(offset, (uint32_t)listing.text.count - 1);
    find_broken(&listing);
    for (int i = 0; i < RUNAWAYS_MAX && blank_runaway(&listing, offset); i++) {
        forget_entries(&listing);
        list_statements(&listing);
        find_broken(&listing);
    }
    choose_paragraph(&listing, offset);
    KeySet nets = {0};
    VEC_EACH (entry, listing.entries)
        if (entry->is_used && entry->role != OF_PIECE)
            key_set_add(&nets, net_of(entry), strlen(net_of(entry)));
    if (holds(&nets, DEFAULT_NET) && has_role(&listing, DEFAULT_NET, NET_SHAPE) &&
        !has_role(&listing, DEFAULT_NET, NET_HEADER))
        text_add(block, "#petri\n");
    VEC_EACH (entry, listing.entries)
        if (entry->is_used ||
            (entry->role != OF_PIECE && !entry->is_broken && holds(&nets, net_of(entry))))
            write_entry(block, &listing, entry);
    key_set_free(&nets);
    listing_close(&listing);
}
