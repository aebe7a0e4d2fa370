// Plays a set through the library, sound and all, as fast as it can, for set_bench.py.
// Usage: bench_set PIECE_TEXT < SCRIPT. Each line of the script is the second at which to send, and
// then words and at last a text, all separated by tabs. For each it prints the seconds that the
// command took, and the resident kilobytes after it.
#include "library/petrichor.h"
#include "system/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { RATE = 48000, STEP_FRAMES = 960, WORDS_MAX = 8 };

static long resident_kilobytes(void) {
    char line[128] = "", *after_size;
    FILE *file = fopen("/proc/self/statm", "r");
    if (file && !fgets(line, sizeof line, file))
        *line = '\0';
    if (file)
        fclose(file);
    (void)strtol(line, &after_size, 10);
    return strtol(after_size, NULL, 10) * sysconf(_SC_PAGESIZE) / 1024;
}

// In the text, a vertical tab stands for a newline.
static bool send_line(PetrichorPerformance *performance, char *line) {
    const char *words[WORDS_MAX + 1] = {0};
    size_t count = 0;
    for (char *tab; count < WORDS_MAX && (tab = strchr(line, '\t')); line = tab + 1) {
        *tab = '\0';
        words[count++] = line;
    }
    for (char *mark = line; (mark = strchr(mark, '\v'));)
        *mark = '\n';
    char *reply = NULL;
    double began = monotonic_seconds();
    bool done = petrichor_send(performance, words, line, &reply);
    printf("%.6f %ld\n", monotonic_seconds() - began, resident_kilobytes());
    if (!done)
        fputs(reply, stderr);
    free(reply);
    return done;
}

int main(int count, char **arguments) {
    PetrichorPiece *piece = count == 2 ? petrichor_load(NULL, arguments[1], NULL, NULL) : NULL;
    PetrichorPerformance *performance =
        piece ? petrichor_perform(piece, RATE, PETRICHOR_OFFLINE, NULL) : NULL;
    static float frames[2 * STEP_FRAMES];
    char *line = NULL, *words;
    size_t room = 0;
    bool fine = performance;
    for (long played = 0; fine && getline(&line, &room, stdin) > 0;) {
        for (double due = strtod(line, &words); fine && (double)played < due * RATE;
             played += STEP_FRAMES) {
            fine = petrichor_advance(performance, NULL);
            petrichor_pull(performance, frames, STEP_FRAMES);
        }
        fine = fine && send_line(performance, words + 1);
    }
    free(line);
    petrichor_performance_free(performance);
    petrichor_free(piece);
    return !fine;
}
