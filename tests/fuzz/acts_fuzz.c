// A set: each line is the words of a poke, or after `eval ` an edit with `;` for its line breaks.
#include "fuzz/fuzz.h"
#include "support/offline_set.h"

#define PIECE                                                                                      \
    "let k = 2\n#petri song\n!timing timed\n!input cue\nverse : \"bd sd\"\nroom : 0 ^3\n"          \
    "verse -[ v @{k} ]-> chorus -[ c @1/2 => rev ]-> verse\ncue + ~room -[ hit : cp ]-> room\n"    \
    "#petri beat\n!conflict random\nring r(2, 3) : hh\nnotes : #1, #2\n"                           \
    "notes(x) -[ up : (x) ]-> notes(x % 5 + 1)\nplay a = song.unfold().slow(2)\n"                  \
    "play b = beat.emits().gain(cc(1))\n"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    enum { ACTS_MAX = 12 };
    Text lines = fuzz_text(bytes, size);
    OfflineSet *set = offline_open(PIECE);
    char *rest = NULL, *line = size > 0 ? strtok_r(lines.items, "\n", &rest) : NULL;
    for (int i = 0; line && i < ACTS_MAX; line = strtok_r(NULL, "\n", &rest), i++) {
        Rat at = rat_add(set->transport.floor, (Rat){(int64_t)(strlen(line) % 4), 1});
        for (char *mark = line; (mark = strchr(mark, ';'));)
            *mark = '\n';
        if (strncmp(line, "eval ", strlen("eval ")) == 0)
            offline_edit(set, rat_text(at).text, line + strlen("eval "));
        else
            offline_act(set, rat_text(at).text, line);
    }
    offline_close(set);
    VEC_FREE(lines);
    return 0;
}
