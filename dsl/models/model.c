#include "dsl/models/model.h"

#include "dsl/models/embedded.h"
#include "models/cpn/cpn.h"
#include "models/pnml/pnml.h"

static const Xml *read_document(ModelLoader *loader) {
    Failure failure = {0};
    if (model_leading_blanks(loader->text, loader->length) == loader->length) {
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
