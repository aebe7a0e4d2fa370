// The files that a document uses, as they are on the disk, for the names that they define.
#pragma once
#include "views/editor/document.h"

typedef VEC(Document *) UsedDocuments;

// Those of a text that stands where the document does. The caller frees them.
UsedFiles document_used_files(const Document *document, const Text *text);

UsedDocuments used_documents_open(const Document *document);
void used_documents_close(UsedDocuments *used);

// Whether a piece that uses the file sees that name.
bool entity_is_offered(const Entity *entity);

typedef struct {
    Document *document; // one of the used ones; NULL if there is no such name
    uint32_t entity;
    SourceSpan at; // of the name where it was asked for
} UsedName;

// What the name at that offset of the document stands for, unless the document itself defines it.
UsedName used_name_at(const UsedDocuments *used, Document *document, uint32_t offset);
