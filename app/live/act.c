#include "app/live/act.h"

#include "app/terminal.h"

#include <strings.h>

#define KEEPS_HUSH "--hushed"

const Option VERBS[ACT_KINDS + 1] = {
    [ACT_INJECT] = {"inject", "PLACE [COLOUR]", "add a token, or --count of them"},
    [ACT_REMOVE] = {"remove", "PLACE", "take the oldest token away, or --count of them"},
    [ACT_CLEAR] = {"clear", "PLACE", "empty a place"},
    [ACT_FIRE] = {"fire", "TRANSITION", "fire it out of turn, if it has what it needs"},
    [ACT_GOTO] = {"goto", "PLACE", "end the running section and move its token here"},
    [ACT_RESET] = {"reset", "[NET]", "start a net, or all of them, again from the top"},
    [ACT_EVAL] = {"eval", "FILE|-", "play this text in place of the piece"},
    [ACT_SET] = {"set", "NAME EXPR", "override a `let`"},
    [ACT_MUTE] = {"mute", "VOICE...", "silence voices"},
    [ACT_UNMUTE] = {"unmute", "[VOICE...]", "bring them back, or everything"},
    [ACT_SOLO] = {"solo", "VOICE...", "hear only these and any others soloed"},
    [ACT_UNSOLO] = {"unsolo", "[VOICE...]", "end their solo, or every solo"},
    [ACT_HUSH] = {"hush", "", "silence everything until the next edit or unmute"},
    [ACT_CPS] = {"cps", "X", "change the tempo, in cycles a second"},
    [ACT_BPM] = {"bpm", "X", "change the tempo, in beats a minute"},
    [ACT_SEEK] = {"seek", "CYCLE", "jump to where the untouched piece is at that cycle"},
    [ACT_PAUSE] = {"pause", "", "stop the clock"},
    [ACT_RESUME] = {"resume", "", "start it again"},
    [ACT_KNOB] = {"knob", "N VALUE", "set cc(N) to a value from 0 to 1"},
    [ACT_STATUS] = {"status", "", "show the cycle, tempo, voices and markings"},
    [ACT_WATCH] = {"watch", "", "print a JSON line for each step and firing as it sounds"},
    [ACT_QUIT] = {"quit", "", "fade out and finish"},
};

static bool find_verb(Act *act, const char *word) {
    Nearest nearest = {.wanted = word};
    for (act->kind = 0; act->kind < ACT_KINDS; act->kind++) {
        if (strcasecmp(VERBS[act->kind].name, word) == 0)
            return true;
        nearest_offer(&nearest, VERBS[act->kind].name);
    }
    if (nearest.best)
        complain("a player cannot `%s`; did you mean `%s`?", word, nearest.best);
    else
        complain("a player cannot `%s`; `petrichor send --help` lists what it can do", word);
    return false;
}

static bool read_option(Act *act, const char *name, const char *value) {
    Rat number = rat_parse(value, strlen(value));
    if (strcmp(name, "--at") == 0) {
        act->every = number;
        return (rat_valid(number) && number.num >= 0) ||
               refuse("--at takes a number of cycles, such as 8 or 1/4, not `%s`", value);
    }
    strings_add(&act->words, name);
    strings_add(&act->words, value);
    if (strcmp(name, "--net") == 0) {
        act->net = VEC_LAST(act->words);
        return true;
    }
    act->count = number.num;
    return (number.den == 1 && number.num > 0 && number.num <= WEIGHT_MAX) ||
           refuse("--count takes a whole number from 1 to 2^40, not `%s`", value);
}

// By the usage line, in which `[OPTIONAL]` operands come last and `MANY...` alone.
static bool operands_fit(const Act *act) {
    // What is evaluated comes as a text, not as an operand.
    const char *usage = act->kind == ACT_EVAL ? "" : VERBS[act->kind].value;
    size_t named = *usage ? 1 + (strchr(usage, ' ') != NULL) : 0;
    return act->operands.count + (strchr(usage, '[') != NULL) >= named &&
           (act->operands.count <= named || strstr(usage, "..."));
}

bool act_parse(Act *act, const char *const *words, size_t count) {
    *act = (Act){.count = 1};
    if (!find_verb(act, count > 0 ? words[0] : ""))
        return false;
    const Option *verb = &VERBS[act->kind];
    strings_add(&act->words, verb->name);
    for (size_t i = 1; i < count; i++) {
        bool is_option = strcmp(words[i], "--at") == 0 || strcmp(words[i], "--net") == 0 ||
                         strcmp(words[i], "--count") == 0;
        if (is_option && !read_option(act, words[i], i + 1 < count ? words[i + 1] : ""))
            return false;
        if (is_option) {
            i++;
        } else if (strcmp(words[i], "--json") == 0) {
            act->json = true;
        } else if (strcmp(words[i], KEEPS_HUSH) == 0) {
            act_keep_hush(act);
        } else {
            strings_add(&act->words, words[i]);
            VEC_PUSH(act->operands, VEC_LAST(act->words));
        }
    }
    return operands_fit(act) || refuse("usage: petrichor send %s %s", verb->name, verb->value);
}

void act_write(Text *out, const Act *act) {
    VEC_EACH (word, act->words)
        text_format(out, "%s%s", word == act->words.items ? "" : " ", *word);
}

void act_keep_hush(Act *act) {
    if (!act->keeps_hush)
        strings_add(&act->words, KEEPS_HUSH);
    act->keeps_hush = true;
}

void act_free(Act *act) {
    strings_free(&act->words);
    VEC_FREE(act->operands);
    VEC_FREE(act->text);
    edition_release(act->loaded);
    *act = (Act){0};
}
