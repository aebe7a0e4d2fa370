// A `join` line: flattens its parts into the net, and records how they were put together.
#include "dsl/parts/assembly.h"

static Composition *record(Assembly *assembly, Shape shape) {
    Piece *piece = assembly->loader->piece;
    Composition *composition = ARENA_NEW(&piece->arena, Composition, 1);
    *composition = (Composition){.net = assembly->draft->section->index,
                                 .shape = shape,
                                 .leaves = ARENA_COPY_VEC(&piece->arena, assembly->leaves),
                                 .instances = ARENA_COPY_VEC(&piece->arena, assembly->instances),
                                 .joints = ARENA_COPY_VEC(&piece->arena, assembly->joints),
                                 .leaf_count = assembly->leaves.count,
                                 .instance_count = assembly->instances.count,
                                 .joint_count = assembly->joints.count};
    VEC_PUSH(piece->compositions, composition);
    return composition;
}

void run_join(Loader *loader, Draft *draft, const Statement *statement) {
    if (draft->part) {
        load_error(loader, statement->at,
                   "a part cannot hold a join; make one of other parts with part NAME = A >> B");
        return;
    }
    Assembly assembly = {.loader = loader, .draft = draft, .at = statement->at};
    Shape shape;
    if (assemble_wiring(&assembly, statement->part.wiring, &shape) && find_joints(&assembly))
        flatten_joints(&assembly);
    else if (loader->parser.broken.count < DIAGNOSTICS_MAX) // so its places are not missed as well
        VEC_PUSH(loader->parser.broken, statement->at);
    draft->composition = record(&assembly, shape);
    VEC_FREE(assembly.leaves);
    VEC_FREE(assembly.instances);
    VEC_FREE(assembly.first_end);
    VEC_FREE(assembly.far_ends);
    VEC_FREE(assembly.joints);
    key_set_free(&assembly.leaf_keys);
    key_set_free(&assembly.instance_names);
}
