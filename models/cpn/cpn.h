// Models as CPN Tools saves them. Each becomes one typed net, with a copy of a page for each time
// that it is used.
#pragma once
#include "models/ml/ml.h"

// Adds the net to the loader's piece.
void cpn_read(ModelLoader *loader, const Xml *root);

// Declares all that a <globbox> does.
void cpn_read_declarations(Ml *ml, const Xml *block);

typedef struct {
    const Xml *element;
    uint32_t place;
    const MlSymbol *set;
} CpnArc;

typedef VEC(CpnArc) CpnArcs;

// Gives the transition its arcs, guard and priority. Returns whether it reads the clock.
bool cpn_read_transition(Ml *ml, NetBuilder *builder, uint32_t transition, const Xml *element,
                         const CpnArcs *arcs);

// The <text> of a label such as <initmark>; may be NULL.
static inline const Xml *cpn_label(const Xml *element, const char *label) {
    return xml_child(xml_child(element, label), "text");
}
