// Checks a piece, lists its first cycle and measures the sound of that.
//
//     cc tour.c -o tour $(pkg-config --cflags --libs petrichor) && ./tour ../first.petri
#include <petrichor.h>
#include <stdio.h>
#include <stdlib.h>

enum { RATE = 48000, BLOCK = 512 };
static const PetrichorTime BEGIN = {0, 1}, END = {1, 1};

static void show(char *messages) {
    if (messages)
        fputs(messages, stderr);
    free(messages);
}

static bool print_event(void *context, const PetrichorEvent *event) {
    (void)context;
    printf("%.3f %s", (double)event->begin.numerator / (double)event->begin.denominator,
           event->voice);
    for (size_t i = 0; i < event->control_count; i++) {
        const PetrichorControl *control = &event->controls[i];
        if (control->text)
            printf(" %s=%s", control->name, control->text);
        else
            printf(" %s=%g", control->name, control->number);
    }
    putchar('\n');
    return true;
}

static bool measure(const PetrichorPiece *piece) {
    char *messages;
    PetrichorRenderer *renderer = petrichor_renderer(piece, BEGIN, END, RATE, &messages);
    show(messages);
    float block[2 * BLOCK], peak = 0;
    int64_t count = renderer ? BLOCK : -1, total = 0;
    for (; count == BLOCK; total += count) {
        count = petrichor_render(renderer, block, BLOCK, &messages);
        show(messages);
        for (int64_t i = 0; i < 2 * count; i++)
            peak = block[i] > peak ? block[i] : peak;
    }
    petrichor_renderer_free(renderer);
    if (count >= 0)
        printf("%lld frames, peak %.3f\n", (long long)total, (double)peak);
    return count >= 0;
}

int main(int count, char **words) {
    char *messages;
    PetrichorPiece *piece = petrichor_load(count > 1 ? words[1] : NULL, NULL, NULL, &messages);
    show(messages);
    if (!piece)
        return EXIT_FAILURE;
    PetrichorVerdict verdict =
        petrichor_check(piece, (const char *[]){"--deadlock", NULL}, NULL, &messages);
    show(messages);
    printf("can it deadlock? %s\n", verdict == PETRICHOR_FINE    ? "no"
                                    : verdict == PETRICHOR_FAULT ? "yes"
                                                                 : "unknown");
    bool fine = petrichor_events(piece, BEGIN, END, print_event, NULL, &messages);
    show(messages);
    fine = fine && measure(piece);
    petrichor_free(piece);
    return fine ? EXIT_SUCCESS : EXIT_FAILURE;
}
