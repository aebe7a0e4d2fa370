#include "dsl/models/model.h"

#include "dsl/models/cpn.h"
#include "dsl/models/embedded.h"
#include "dsl/models/pnml.h"

#include <ctype.h>

static bool starts_with(const char *text, size_t length, const char *prefix) {
    return length >= strlen(prefix) && memcmp(text, prefix, strlen(prefix)) == 0;
}

static size_t leading_blanks(const char *text, size_t length) {
    size_t at = starts_with(text, length, "\xEF\xBB\xBF") ? 3 : 0;
    while (at < length && isspace((unsigned char)text[at]))
        at++;
    return at;
}

bool is_model_text(const char *path, const char *text, size_t length) {
    const char *dot = path ? strrchr(path, '.') : NULL;
    if (dot && is_one_of(dot, ".pnml .xml .cpn"))
        return true;
    size_t at = leading_blanks(text, length);
    return at + 1 < length && text[at] == '<' &&
           (text[at + 1] == '?' || text[at + 1] == '!' || isalpha((unsigned char)text[at + 1]));
}

static const Xml *read_document(ModelLoader *loader) {
    Failure failure = {0};
    if (leading_blanks(loader->text, loader->length) == loader->length) {
        model_refuse(loader, NOWHERE, "the file is empty");
        return NULL;
    }
    const Xml *root = xml_parse(loader->text, loader->length, &loader->scratch, &failure);
    if (!root)
        model_refuse_failure(loader, &failure);
    else if (xml_is(root, "pnml"))
        pnml_read(loader, root);
    else if (xml_is(root, "workspaceElements"))
        cpn_read(loader, root);
    else
        model_refuse(loader, root->at,
                     "this XML is neither PNML nor a CPN Tools model: it opens with <%s>",
                     root->name);
    return root;
}

Piece *load_model_with_origin(const char *text, size_t length, Origin *origin,
                              Diagnostics *diagnostics) {
    ModelLoader loader = {
        .text = text, .length = length, .piece = piece_new(), .diagnostics = diagnostics};
    const Xml *root = read_document(&loader);
    *origin = (Origin){0};
    if (loader.error_count == 0) {
        char *copy = arena_zeroed(&loader.piece->arena, length + 1, 1);
        loader.piece->text = memcpy(copy, text, length);
        embedded_restore(&loader, root, origin);
        loader.piece->is_model = true;
    }
    arena_free(&loader.scratch);
    if (loader.error_count == 0)
        return loader.piece;
    piece_free(loader.piece);
    origin_free(origin);
    return NULL;
}

Piece *load_model(const char *text, size_t length, Diagnostics *diagnostics) {
    Origin origin;
    Piece *piece = load_model_with_origin(text, length, &origin, diagnostics);
    origin_free(&origin);
    return piece;
}
