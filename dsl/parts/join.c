// A `join` line: flattens its parts into the net.
#include "dsl/parts/assembly.h"

void run_join(Loader *loader, Draft *draft, const Statement *statement) {
    if (draft->part) {
        load_error(loader, statement->at,
                   "a part cannot hold a join; make one of other parts with part NAME = A >> B");
        return;
    }
    Assembly assembly = {.loader = loader, .draft = draft, .at = statement->at};
    if (assemble_wiring(&assembly, statement->part.wiring) && find_joints(&assembly))
        flatten_joints(&assembly);
    else if (loader->parser.broken.count < DIAGNOSTICS_MAX) // so its places are not missed as well
        VEC_PUSH(loader->parser.broken, statement->at);
    VEC_EACH (leaf, assembly.leaves)
        net_free(leaf->net);
    arena_free(&assembly.arena);
    VEC_FREE(assembly.leaves);
    VEC_FREE(assembly.instances);
    VEC_FREE(assembly.first_end);
    VEC_FREE(assembly.far_ends);
    VEC_FREE(assembly.joints);
    key_set_free(&assembly.leaf_keys);
    key_set_free(&assembly.instance_names);
}
