#include "analysis/words/form_text.h"

enum { NAMES_SHOWN = 32 };

uint32_t firing_section(const Net *net, const Firing *firing) {
    const Transition *transition = &net->transitions[firing->transition];
    if (net->rules.timing != TIMING_TIMED || !transition->settings.duration ||
        rat_less(rat_sub(firing->span.end, firing->span.begin), RAT_ONE))
        return NO_INDEX;
    ARCS_EACH (arc, transition, ARC_INPUT)
        return arc->place;
    return NO_INDEX;
}

Strings form_of(const Net *net, const Firings *firings) {
    Strings form = {0};
    VEC_EACH (firing, *firings) {
        uint32_t section = firing_section(net, firing);
        if (section != NO_INDEX)
            strings_add(&form, net->places[section].name);
    }
    bool varied = false;
    VEC_EACH (name, form)
        varied |= strcmp(*name, form.items[0]) != 0;
    if (varied)
        return form;
    strings_free(&form);
    VEC_EACH (firing, *firings)
        strings_add(&form, net->transitions[firing->transition].name);
    return form;
}

void write_form(Text *out, const Strings *form) {
    size_t first = 0;
    for (size_t shown = 0, end = 0; first < form->count && shown < NAMES_SHOWN;
         shown++, first = end) {
        while (end < form->count && strcmp(form->items[end], form->items[first]) == 0)
            end++;
        text_format(out, "%s%s", first > 0 ? " " : "", form->items[first]);
        if (end - first > 1)
            text_format(out, "×%zu", end - first);
    }
    if (first < form->count)
        text_add(out, " …");
}
