// Plays a piece, edits it and pokes it. The sound goes to standard output as 32-bit floats, left
// and right, and the set's log to a file, from which `petrichor render` makes the same sound.
//
//     cc live.c -o live $(pkg-config --cflags --libs petrichor)
//     ./live set.log | aplay -f FLOAT_LE -c 2 -r 48000
//
// One thread does everything here. With a sound device, move petrichor_pull to its callback, and
// leave out PETRICHOR_OFFLINE.
#include <petrichor.h>
#include <stdio.h>
#include <stdlib.h>

enum { RATE = 48000, BLOCK = 480, BLOCKS_A_SECOND = RATE / BLOCK };

#define NET                                                                                        \
    "!cps 1\n!grid 1/4\n!input cue\n"                                                              \
    "beat : 1\n"                                                                                   \
    "beat -[ kick : bd ]-> beat\n"                                                                 \
    "cue -[ crash : cr ]->\n"                                                                      \
    "play drums = net.emits()\n"

// What a performer does, and after how many seconds. The words are those of `petrichor send`.
static const struct {
    double seconds;
    const char *words[5], *text;
} SET[] = {
    {0.5, {"eval"}, NET "play hats = s(\"hh*8\").gain(0.8)\n"}, // comes in on the next cycle
    {1.5, {"inject", "cue", "--at", "1"}, NULL},
    {2.3, {"mute", "hats"}, NULL},
    {2.6, {"bpm", "300"}, NULL},
    {3.5, {"quit"}, NULL},
};

static void show(char *messages) {
    if (messages)
        fputs(messages, stderr);
    free(messages);
}

static bool play(PetrichorPerformance *performance) {
    size_t next = 0;
    bool playing = true, fine = true;
    for (int block = 0; playing && fine; block++) {
        char *messages;
        if (next < sizeof SET / sizeof *SET && block >= SET[next].seconds * BLOCKS_A_SECOND) {
            fine = petrichor_send(performance, SET[next].words, SET[next].text, &messages);
            show(messages);
            next++;
        }
        playing = petrichor_advance(performance, &messages);
        show(messages);
        float frames[2 * BLOCK];
        petrichor_pull(performance, frames, BLOCK);
        fine = fine && fwrite(frames, sizeof frames, 1, stdout) == 1;
    }
    return fine;
}

static bool save_log(PetrichorPerformance *performance, const char *path) {
    char *log = petrichor_log(performance);
    FILE *file = log ? fopen(path, "wx") : NULL;
    bool saved = file && fputs(log, file) >= 0;
    saved = file && fclose(file) == 0 && saved;
    if (!saved)
        perror(path);
    free(log);
    return saved;
}

int main(int count, char **arguments) {
    if (count != 2) {
        fputs("usage: live SET.log > SOUND.raw\n", stderr);
        return 2;
    }
    char *messages;
    PetrichorPiece *piece = petrichor_load(NULL, NET, NULL, &messages);
    show(messages);
    if (!piece)
        return 1;
    PetrichorPerformance *performance =
        petrichor_perform(piece, RATE, PETRICHOR_LOGGED | PETRICHOR_OFFLINE, &messages);
    show(messages);
    bool fine = performance && play(performance) && save_log(performance, arguments[1]);
    petrichor_performance_free(performance);
    petrichor_free(piece);
    return fine ? 0 : 1;
}
