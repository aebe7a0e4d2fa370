// Gives a target the files that are named, and the start of each cut at many lengths.
#include "fuzz/fuzz.h"
#include "system/file.h"

#include <stdio.h>

int main(int count, char **paths) {
    enum { CUTS = 8 };
    for (int i = 1; i < count; i++) {
        Text input = {0};
        puts(paths[i]);
        fflush(stdout);
        if (!file_read(paths[i], &input, &(Failure){0}))
            return EXIT_FAILURE;
        for (size_t cut = 0; cut <= CUTS; cut++) {
            // Exactly as long as it is, so that a read past its end is caught.
            size_t size = input.count * cut / CUTS;
            uint8_t *bytes = memory_copied(text_string(&input), size, 1);
            LLVMFuzzerTestOneInput(bytes, size);
            free(bytes);
        }
        VEC_FREE(input);
    }
    return count > 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
