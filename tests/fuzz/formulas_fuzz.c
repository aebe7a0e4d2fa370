// A file of formulas, in our notation or in the Model Checking Contest's XML.
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Text formulas = fuzz_text(bytes, size), piece = {0};
    text_add(&piece, "a : 2\nb.0 : 0 ^1\nn : #1, 'x'\na + ~b.0 -[ t ]-> b.0 -[ u.0 ]-> b.1\n"
                     "b.1 + &a -[ u.1 ]-> a\n");
    text_add(&piece, size % 4 < 2 ? "n(x) + *b.1 -[ v ]-> n(x)\n" : "");
    fuzz_source(NULL, piece,
                (const char *[]){"--props", fuzz_file(&formulas), "--under",
                                 size % 2 ? "orders" : "played", NULL});
    VEC_FREE(formulas);
    return 0;
}
