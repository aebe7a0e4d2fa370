// Pages, their instances, and the places that ports and fusion sets share.
#include "models/cpn/cpn.h"

#include "models/ml/inscriptions.h"

// Each page can use the next many times, so a small file could otherwise stand for billions.
enum { ELEMENTS_MAX = 1000000, PAGE_DEPTH_MAX = 100 };

typedef struct {
    uint32_t place;
    const MlSymbol *set; // NULL if the place could not be read
} CpnPlace;

// Whatever has an id: a page, a place or a transition.
typedef struct {
    const Xml *element;
    const Xml *fusion;                  // that a place belongs to
    uint32_t instances, instances_made; // of a page
    bool is_subpage;
    CpnPlace use; // in the instance being read; of a fusion set, once it is made
    bool is_assigned, is_read;
    VEC(const Xml *) arcs; // of a transition
} Item;

typedef struct {
    Ml ml;
    ModelLoader *loader;
    NetBuilder *builder;
    KeySet ids, names;
    VEC(Item) items;
    Indices name_uses;
    size_t element_count;
    bool reads_clock;
} CpnReader;

static Item *find_item(const CpnReader *reader, const char *id, const char *kind) {
    uint32_t index = key_set_find(&reader->ids, id, strlen(id));
    Item *item = index == NO_INDEX ? NULL : &reader->items.items[index];
    return item && xml_is(item->element, kind) ? item : NULL;
}

static Item *item_of(const CpnReader *reader, const Xml *element) {
    return find_item(reader, xml_attribute(element, "id"), element->name);
}

static Item *referred_item(CpnReader *reader, const Xml *element, const char *attribute,
                           const char *kind) {
    const char *id = xml_attribute(element, attribute);
    Item *item = find_item(reader, id, kind);
    if (!item)
        model_refuse(reader->loader, element->at, "there is no <%s> with the id `%s`", kind, id);
    return item;
}

static void add_items(CpnReader *reader, const Xml *parent) {
    XML_EACH(child, parent) {
        const char *id = xml_attribute(child, "id");
        if (!xml_is_one_of(child, "page fusion place trans"))
            continue;
        if (key_set_add(&reader->ids, id, strlen(id)) < reader->items.count)
            model_refuse(reader->loader, child->at, "two elements have the id `%s`", id);
        else
            VEC_PUSH(reader->items, (Item){.element = child});
        if (xml_is(child, "page"))
            add_items(reader, child);
    }
}

static void link_items(CpnReader *reader, const Xml *parent) {
    XML_EACH(child, parent) {
        const Xml *end = xml_child(child, "transend"), *subst = xml_child(child, "subst");
        Item *item = NULL;
        if (xml_is(child, "fusion_elm") && (item = referred_item(reader, child, "idref", "place")))
            item->fusion = parent;
        else if (subst && (item = referred_item(reader, subst, "subpage", "page")))
            item->is_subpage = true;
        else if (xml_is(child, "arc") &&
                 (item = referred_item(reader, end ? end : child, "idref", "trans")))
            VEC_PUSH(item->arcs, child);
        else if (xml_is_one_of(child, "page fusion"))
            link_items(reader, child);
        else if (xml_is(child, "constraint"))
            model_refuse(reader->loader, child->at, "Declare constraints are not supported");
    }
}

static const char *plain_name(CpnReader *reader, const Xml *element) {
    const char *name = xml_is(element, "page")
                           ? xml_attribute(xml_child(element, "pageattr"), "name")
                           : xml_text(xml_child(element, "text"));
    return *name ? one_line(name, '_', &reader->loader->scratch) : xml_attribute(element, "id");
}

// Counts each page's instances, and how many nodes would have each name.
static bool count_instances(CpnReader *reader, Item *page, unsigned depth) {
    page->instances++;
    XML_EACH(child, page->element) {
        if (++reader->element_count > ELEMENTS_MAX || depth > PAGE_DEPTH_MAX)
            return model_refuse(reader->loader, page->element->at,
                                "pages are nested more than %d deep, or stand for more than %d "
                                "elements, which are the limits; does this one contain itself?",
                                PAGE_DEPTH_MAX, ELEMENTS_MAX);
        const Xml *subst = xml_child(child, "subst");
        if (subst &&
            !count_instances(reader, referred_item(reader, subst, "subpage", "page"), depth + 1))
            return false;
        if (subst || !xml_is_one_of(child, "place trans") || xml_child(child, "port") ||
            item_of(reader, child)->fusion)
            continue;
        const char *name = plain_name(reader, child);
        uint32_t index = key_set_add(&reader->names, name, strlen(name));
        if (index == reader->name_uses.count)
            VEC_PUSH(reader->name_uses, 0);
        reader->name_uses.items[index]++;
    }
    return true;
}

// "Name" where that is enough, else "Page.Name", then the instance's number if there are several.
static uint32_t add_node(CpnReader *reader, const Item *page, const Xml *element) {
    Arena *scratch = &reader->loader->scratch;
    const Net *net = builder_peek(reader->builder);
    const char *name = plain_name(reader, element);
    const char *full = arena_format(scratch, page->instances > 1 ? "%s.%s.%u" : "%s.%s",
                                    plain_name(reader, page->element), name, page->instances_made);
    uint32_t index = key_set_find(&reader->names, name, strlen(name));
    bool is_counted = !xml_child(element, "port") && !item_of(reader, element)->fusion;
    if (index != NO_INDEX && reader->name_uses.items[index] > is_counted)
        name = full;
    for (unsigned copy = 2;
         net_find_place(net, name) != NO_INDEX || net_find_transition(net, name) != NO_INDEX;
         copy++)
        name = copy == 2 && name != full ? full : arena_format(scratch, "%s-%u", full, copy);
    bool is_place = xml_is(element, "place");
    uint32_t node =
        (is_place ? builder_place : builder_transition)(reader->builder, name, element->at);
    builder_set_alias(reader->builder, is_place, node, full);
    return node;
}

static const MlSymbol *read_place_type(CpnReader *reader, const Xml *element) {
    Ml *ml = &reader->ml;
    MlParser parser = ml_open(ml, cpn_label(element, "type"));
    if (parser.next->kind == ML_END)
        parser = ml_open_text(ml, "UNIT", element->at);
    SourceSpan at = parser.next->at;
    const char *name = ml_expect_name(&parser);
    ml_expect_end(&parser);
    const MlSymbol *set = ml_use_colour_set(ml, name, at);
    if (!set)
        model_refuse_failure(reader->loader, &ml->failure);
    return set;
}

static void read_marking(CpnReader *reader, const Xml *element, CpnPlace use) {
    Ml *ml = &reader->ml;
    MlParser parser = ml_open(ml, cpn_label(element, "initmark"));
    if (parser.next->kind == ML_END)
        return;
    const MlNode *marking = ml_read_inscription(ml, &parser, use.set, ON_MARKING);
    ArcTerms terms = {0};
    ml->slot_count = 0;
    if (!ml->failure.failed)
        ml_lower_inscription(ml, marking, &terms);
    if (ml->failure.failed)
        model_refuse_failure(reader->loader, &ml->failure);
    else
        add_initial_terms(reader->loader, reader->builder, use.place, &terms);
    VEC_FREE(terms);
}

static const char *marking_text(CpnReader *reader, const Xml *place) {
    return one_line(xml_text(cpn_label(place, "initmark")), ' ', &reader->loader->scratch);
}

// A port is its socket, whose marking it shares. A fusion set is made by its first member.
static void read_place(CpnReader *reader, const Item *page, Item *item) {
    const MlSymbol *set = read_place_type(reader, item->element);
    Item *fusion = item->fusion ? item_of(reader, item->fusion) : NULL;
    if (item->is_assigned && fusion)
        model_refuse(reader->loader, item->element->at, "a port cannot be in a fusion set");
    if (fusion && fusion->is_assigned) {
        item->use = fusion->use;
        if (strcmp(marking_text(reader, item->element), marking_text(reader, fusion->fusion)) != 0)
            model_refuse(reader->loader, item->element->at,
                         "the places of this fusion set have different initial markings");
    } else if (!item->is_assigned) {
        item->use = (CpnPlace){add_node(reader, page, item->element), set};
        if (set) {
            builder_edit_place(reader->builder, item->use.place)->colour_set = set->set;
            reader->loader->features.has_stamps |= set->is_timed;
            read_marking(reader, item->element, item->use);
        }
        if (fusion)
            *fusion = (Item){.element = fusion->element,
                             .fusion = item->element,
                             .use = item->use,
                             .is_assigned = true};
    }
    if (set && item->use.set &&
        (set->is_timed != item->use.set->is_timed ||
         !types_unify(&reader->ml.types, set->type, item->use.set->type)))
        model_refuse(reader->loader, item->element->at,
                     "this place's colour set is `%s`, but it is joined to a place of `%s`",
                     set->name, item->use.set->name);
    item->is_assigned = false;
    item->is_read = true;
}

static void read_transition(CpnReader *reader, const Item *page, Item *item) {
    CpnArcs arcs = {0};
    VEC_EACH (arc, item->arcs) {
        const Xml *end = xml_child(*arc, "placeend");
        const Item *place = referred_item(reader, end ? end : *arc, "idref", "place");
        if (place && place->use.set)
            VEC_PUSH(arcs, (CpnArc){*arc, place->use.place, place->use.set});
    }
    uint32_t index = add_node(reader, page, item->element);
    reader->reads_clock |=
        cpn_read_transition(&reader->ml, reader->builder, index, item->element, &arcs);
    VEC_FREE(arcs);
}

// They are written "(port,socket)(port,socket)".
static void assign_ports(CpnReader *reader, const Xml *subst) {
    char *rest = arena_format(&reader->loader->scratch, "%s", xml_attribute(subst, "portsock"));
    char *position = NULL;
    for (const char *id = strtok_r(rest, "(), ", &position); id;
         id = strtok_r(NULL, "(), ", &position)) {
        const char *socket_id = strtok_r(NULL, "(), ", &position);
        Item *port = find_item(reader, id, "place");
        const Item *socket = socket_id ? find_item(reader, socket_id, "place") : NULL;
        if (!port || !socket || !xml_child(port->element, "port") || !socket->is_read) {
            model_refuse(reader->loader, subst->at,
                         "this joins `%s`, which is no port, or joins it to no place", id);
            return;
        }
        port->use = socket->use;
        port->is_assigned = true;
    }
}

// No page is inside itself, so an item's `use` belongs to one instance for as long as it is needed.
static void read_instance(CpnReader *reader, Item *page) {
    page->instances_made++;
    XML_EACH(child, page->element) {
        if (xml_is(child, "place"))
            read_place(reader, page, item_of(reader, child));
    }
    XML_EACH(child, page->element) {
        const Xml *subst = xml_child(child, "subst");
        if (subst) {
            assign_ports(reader, subst);
            read_instance(reader, referred_item(reader, subst, "subpage", "page"));
        } else if (xml_is(child, "trans")) {
            read_transition(reader, page, item_of(reader, child));
        }
    }
}

static bool is_top_page(const Item *item) {
    return xml_is(item->element, "page") && !item->is_subpage;
}

static void read_pages(CpnReader *reader, const Xml *model) {
    ModelLoader *loader = reader->loader;
    add_items(reader, model);
    if (loader->error_count == 0)
        link_items(reader, model);
    VEC_EACH (page, reader->items)
        if (loader->error_count == 0 && is_top_page(page))
            count_instances(reader, page, 0);
    VEC_EACH (page, reader->items)
        if (loader->error_count == 0 && page->is_subpage && page->instances == 0)
            model_refuse(loader, page->element->at, "this page is used only from within itself");
    if (loader->error_count > 0)
        return;
    VEC_EACH (page, reader->items)
        if (is_top_page(page))
            read_instance(reader, page);
    const Net *net = builder_peek(reader->builder);
    if (net->place_count + net->transition_count == 0)
        model_refuse(loader, model->at, "this model has no places and no transitions");
}

static void add_clock(CpnReader *reader, SourceSpan at) {
    TypedFeatures *features = &reader->loader->features;
    if (!reader->reads_clock || !features->has_stamps)
        return;
    // No place of the model's own has a space in its name.
    features->clock = "time ()";
    uint32_t clock = builder_place(reader->builder, features->clock, at);
    builder_edit_place(reader->builder, clock)->colour_set =
        make_colour_set(reader->loader, SET_UNIT, "time", NULL, 0);
}

void cpn_read(ModelLoader *loader, const Xml *root) {
    const Xml *model = xml_child(root, "cpnet");
    if (!model) {
        model_refuse(loader, root->at, "this CPN Tools file holds no <cpnet>");
        return;
    }
    CpnReader reader = {.loader = loader,
                        .builder = builder_new(loader->piece->store, "net", model->at)};
    loader->is_typed = true;
    ml_start(&reader.ml, loader);
    MlParser unit = ml_open_text(&reader.ml, "colset UNIT = unit", NOWHERE);
    ml_read_colour_set(&reader.ml, &unit);
    cpn_read_declarations(&reader.ml, xml_child(model, "globbox"));
    read_pages(&reader, model);
    add_clock(&reader, model->at);
    finish_net(loader, reader.builder);
    VEC_EACH (item, reader.items)
        VEC_FREE(item->arcs);
    VEC_FREE(reader.items);
    VEC_FREE(reader.name_uses);
    key_set_free(&reader.ids);
    key_set_free(&reader.names);
    ml_free(&reader.ml);
}
