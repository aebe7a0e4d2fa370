// PNML (ISO/IEC 15909-2), and the dialects of it that editors save.
#pragma once
#include "models/loader.h"

// Adds each net of the document to the loader's piece.
void pnml_read(ModelLoader *loader, const Xml *root);

// The element's <toolspecific> child that we wrote, or NULL.
const Xml *pnml_our_annex(const Xml *element);
