#include "live/overrides.h"

#include <ctype.h>

// The rest of the line after `let NAME`, without its blanks and comment. False if there is none.
static bool find_let(const Text *text, const char *name, size_t length, Text *rest) {
    for (const char *at = text_string(text); *at; at += strcspn(at, "\n")) {
        at += strspn(at, " \t\n\xEF\xBB\xBF");
        size_t gap =
            strncmp(at, "let", strlen("let")) == 0 ? strspn(at += strlen("let"), " \t") : 0;
        if (gap == 0 || strncmp(at + gap, name, length) != 0 || !strchr(" \t=", at[gap + length]))
            continue;
        for (at += gap + length; *at && *at != '\n' && strncmp(at, "//", 2) != 0; at++)
            if (!isspace((unsigned char)*at))
                text_append(rest, at, 1);
        return true;
    }
    return false;
}

static bool let_is_unchanged(const char *override, const Text *old_text, const Text *new_text) {
    size_t length = strcspn(override, "=");
    Text before = {0}, after = {0};
    bool same = find_let(old_text, override, length, &before) &&
                find_let(new_text, override, length, &after) &&
                strcmp(text_string(&before), text_string(&after)) == 0;
    VEC_FREE(before);
    VEC_FREE(after);
    return same;
}

static void drop_changed(Strings *overrides, const Text *old_text, const Text *new_text) {
    size_t kept = 0;
    VEC_EACH (override, *overrides) {
        if (let_is_unchanged(*override, old_text, new_text))
            overrides->items[kept++] = *override;
        else
            free(*override);
    }
    overrides->count = kept;
}

static void set(Strings *overrides, const char *name, const char *expression) {
    Text definition = {0};
    text_format(&definition, "%s=%s", name, expression);
    VEC_EACH (override, *overrides) {
        if (strncmp(*override, definition.items, strlen(name) + 1) == 0) {
            free(*override);
            *override = definition.items;
            return;
        }
    }
    VEC_PUSH(*overrides, definition.items);
}

void overrides_follow(Strings *overrides, const Text *playing, const LiveCommand *edit) {
    if (command_is(edit, VERB_BRINGS_TEXT))
        drop_changed(overrides, playing, &edit->text);
    else
        set(overrides, edit->operands.items[0], edit->operands.items[1]);
}
