// `sections verse @8, chorus @4, verse` is short for
//
//   verse + sections.1 -[ verse.1 @8 ]-> chorus + sections.2 -[ chorus.1 @4 ]-> verse + sections.3
//   verse + sections.3 -[ verse.2 @8 ]-> sections.end
//
// So a section has one place, however often it comes, and the numbered places keep the order.

#include "dsl/assemble/draft.h"

static const char END[] = "sections.end";

typedef struct {
    const ChainStep *first; // its first mention, whose settings the others share
    unsigned count;
} SectionUse;

typedef struct {
    Loader *loader;
    Draft *draft;
    const Statement *statement;
    Indices named, numbered; // the two places of each entry
    uint32_t end;
    VEC(SectionUse) uses; // by named place
} SectionRow;

static bool has_setting(const ChainStep *step, SettingKind kind) {
    VEC_EACH (setting, step->settings)
        if (setting->kind == kind)
            return true;
    return false;
}

static bool add_places(SectionRow *row) {
    Draft *draft = row->draft;
    VEC_EACH (step, row->statement->sections.list) {
        VEC_PUSH(row->named, draft_named_place(row->loader, draft, &step->name));
        draft->name.count = 0;
        text_format(&draft->name, "sections.%zu", row->named.count);
        VEC_PUSH(row->numbered, draft_place(row->loader, draft, draft->name.items, step->name.at));
        if (VEC_LAST(row->named) == NO_INDEX || VEC_LAST(row->numbered) == NO_INDEX)
            return false;
    }
    while (row->uses.count < draft->declared.count)
        VEC_PUSH(row->uses, (SectionUse){0});
    return true;
}

static void add_arcs(SectionRow *row, uint32_t transition, ArcKind kind, size_t entry,
                     SourceSpan at) {
    Arc arc = {.kind = kind, .place = row->end, .weight = 1, .at = at};
    if (entry < row->named.count) {
        arc.place = row->named.items[entry];
        draft_arc(row->loader, row->draft, transition, arc);
        arc.place = row->numbered.items[entry];
    }
    draft_arc(row->loader, row->draft, transition, arc);
}

static void add_transition(SectionRow *row, size_t entry) {
    Loader *loader = row->loader;
    Draft *draft = row->draft;
    const ChainStep *step = &row->statement->sections.list.items[entry];
    SectionUse *use = &row->uses.items[row->named.items[entry]];
    const char *name = builder_edit_place(draft->builder, row->named.items[entry])->name;
    if (use->count++ == 0) {
        use->first = step;
        draft_declare(loader, draft, row->named.items[entry], step->name.at);
        if (!has_setting(step, SETTING_DURATION))
            load_error(loader, step->name.at, "say how many cycles this lasts, as in %s @8", name);
    }
    draft->name.count = 0;
    text_format(&draft->name, "%s.%u", name, use->count);
    uint32_t transition = draft_transition(loader, draft, draft->name.items, step->name.at);
    if (transition == NO_INDEX)
        return;
    enter_transition(loader, draft, transition);
    VEC_EACH (setting, use->first->settings)
        if (!has_setting(step, setting->kind))
            apply_setting(loader, setting);
    VEC_EACH (setting, step->settings)
        apply_setting(loader, setting);
    loader->context.draft = NULL;
    size_t next = entry + 1 < row->named.count ? entry + 1 : row->statement->sections.loop;
    add_arcs(row, transition, ARC_INPUT, entry, step->name.at);
    add_arcs(row, transition, ARC_OUTPUT, next, step->name.at);
}

// The net's first such line that is in no block, or NULL.
static const Statement *sections_of(const Draft *draft) {
    for (size_t i = 0; draft->section && i < draft->section->block.count; i++)
        if (draft->section->block.items[i].kind == STATEMENT_SECTIONS)
            return &draft->section->block.items[i];
    return NULL;
}

void run_sections(Loader *loader, Draft *draft, const Statement *statement) {
    if (statement != sections_of(draft)) {
        load_error(loader, statement->at,
                   "a row of sections needs a net of its own, and cannot be in a block; put it "
                   "under a #petri line");
        return;
    }
    SectionRow row = {.loader = loader, .draft = draft, .statement = statement};
    if (add_places(&row)) {
        if (statement->sections.loop == row.named.count)
            row.end = draft_place(loader, draft, END, statement->at);
        builder_add_tokens(draft->builder, row.named.items[0], BLACK, 1);
        builder_add_tokens(draft->builder, row.numbered.items[0], BLACK, 1);
        for (size_t i = 0; i < row.named.count && load_spend(loader, statement->at, 1); i++)
            add_transition(&row, i);
    }
    VEC_FREE(row.named);
    VEC_FREE(row.numbered);
    VEC_FREE(row.uses);
}

void sections_finish(Loader *loader, Draft *draft) {
    NetRules *rules = builder_rules(draft->builder);
    if (!sections_of(draft))
        return;
    if (draft->directed[DIRECTIVE_TIMING].length > 0 && rules->timing != TIMING_TIMED)
        load_error(loader, draft->directed[DIRECTIVE_TIMING],
                   "a net with sections is timed, so that they last; remove this line");
    rules->timing = TIMING_TIMED;
    uint32_t end = net_find_place(builder_peek(draft->builder), END);
    if (!rules->has_final && end != NO_INDEX) {
        rules->has_final = true;
        builder_edit_place(draft->builder, end)->final_count = 1;
    }
}
