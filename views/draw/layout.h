// Where a diagram's nodes go. The same diagram always comes out the same way.
#pragma once
#include "engine/base/failure.h"
#include "views/draw/diagram.h"

typedef enum { LAYOUT_AUTO, LAYOUT_RING, LAYOUT_FORCE, LAYOUT_LAYERED, LAYOUT_ORTHOGONAL } Layout;
// In that order, ending with NULL.
extern const char *const LAYOUT_NAMES[];

// Lays out each component and sets them side by side, then routes links and places labels.
bool diagram_lay_out(Diagram *diagram, Layout layout, Failure *failure);
// The same after an edit: the nodes that `before` has too stay where they were.
bool diagram_lay_out_again(Diagram *diagram, const Diagram *before, Failure *failure);

// The steps that those two share.
bool component_lay_out(Diagram *diagram, const DiagramComponent *component, Layout layout,
                       Failure *failure);
bool component_settle_springs(Diagram *diagram, const DiagramComponent *component,
                              Failure *failure);
void component_lay_out_parts(Diagram *diagram, const DiagramComponent *component);
// Pushes apart those of the nodes that are closer than `gap`.
void nodes_separate(Diagram *diagram, const Indices *nodes, double gap);
// With room for its labels.
Box component_room(const Diagram *diagram, const DiagramComponent *component);
void component_shift(Diagram *diagram, const DiagramComponent *component, Point shift);

enum { ISLAND_GAP = 24 };
