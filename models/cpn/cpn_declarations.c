// A declaration is saved as elements and, in newer files, also as the text that was typed. Where
// there is no text it is written out from the elements, so that one parser reads both.
#include "models/cpn/cpn.h"

static void write_joined(Text *out, const Xml *parent, const char *name, const char *separator) {
    const char *before = " ";
    XML_EACH(child, parent) {
        if (!xml_is(child, name))
            continue;
        text_format(out, xml_is(child, "ml") ? "%s(%s)" : "%s%s", before, child->text);
        before = separator;
    }
}

static void write_fields(Text *out, const Xml *kind, const char *separator) {
    XML_EACH(field, kind) {
        write_joined(out, field, "id", " : ");
        if (xml_child(field, "type"))
            text_format(out, " : %s", xml_text(xml_child(xml_child(field, "type"), "id")));
        text_add(out, field->next ? separator : "");
    }
}

static void write_restriction(Text *out, const Xml *kind, const Xml *clause) {
    text_format(out, " %s", clause->name);
    if (xml_is(kind, "bool")) {
        text_add(out, " (");
        write_joined(out, clause, "id", ", ");
        text_add(out, ")");
        return;
    }
    write_joined(out, clause, "id", " ");
    write_joined(out, clause, "ml", " .. ");
    if (xml_child(clause, "and"))
        write_restriction(out, kind, xml_child(clause, "and"));
}

static void write_definition(Text *out, const Xml *kind) {
    text_format(out, " %s",
                xml_is(kind, "enum")    ? "with"
                : xml_is(kind, "alias") ? ""
                                        : kind->name);
    if (xml_is_one_of(kind, "record union"))
        write_fields(out, kind, xml_is(kind, "record") ? " *" : " +");
    write_joined(out, kind, "id", xml_is(kind, "enum") ? " | " : " * ");
    text_add(out, xml_is(kind, "index") ? " with" : "");
    write_joined(out, kind, "ml", " .. ");
    XML_EACH(clause, kind) {
        if (xml_is_one_of(clause, "with by and"))
            write_restriction(out, kind, clause);
    }
}

static void write_declaration(Text *out, const Xml *element) {
    if (xml_is(element, "var")) {
        text_add(out, "var");
        write_joined(out, element, "id", ", ");
        text_format(out, " : %s", xml_text(xml_child(xml_child(element, "type"), "id")));
        return;
    }
    text_format(out, "colset %s =", xml_text(xml_child(element, "id")));
    XML_EACH(kind, element) {
        if (!xml_is_one_of(kind, "id timed layout declare"))
            write_definition(out, kind);
    }
    text_add(out, xml_child(element, "timed") ? " timed" : "");
}

// A declaration that CPN Tools could not take apart is saved as ML, whatever it declares.
static void read_declaration(Ml *ml, const Xml *element) {
    const Xml *layout = xml_child(element, "layout");
    Text text = {0};
    MlParser parser;
    if (xml_is(element, "ml") || *xml_text(layout)) {
        parser = ml_open(ml, xml_is(element, "ml") && *element->text ? element : layout);
    } else {
        write_declaration(&text, element);
        parser = ml_open_text(ml, text.items, element->at);
    }
    if (ml_is_word(parser.next, "colset") || ml_is_word(parser.next, "color"))
        ml_read_colour_set(ml, &parser);
    else if (ml_is_word(parser.next, "var"))
        ml_read_variables(ml, &parser);
    else
        ml_read_declarations(ml, &parser);
    VEC_FREE(text);
}

void cpn_read_declarations(Ml *ml, const Xml *block) {
    XML_EACH(element, block) {
        if (xml_is(element, "block")) {
            cpn_read_declarations(ml, element);
        } else if (xml_is_one_of(element, "color var ml")) {
            read_declaration(ml, element);
        } else if (xml_is(element, "globref")) {
            const char *name = xml_text(xml_child(element, "id"));
            ml->failure = (Failure){0};
            failure_set(&ml->failure, element->at,
                        "side effects are not supported (the reference `%s`)", name);
            ml_spoil(ml, SYMBOL_CONSTANT, name);
        } else if (!xml_is_one_of(element, "id channel")) {
            model_refuse(ml->loader, element->at, "the declaration <%s> is not supported%s",
                         element->name,
                         xml_is(element, "use") ? ": nothing external is ever read" : "");
        }
    }
}
