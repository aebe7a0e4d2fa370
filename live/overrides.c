#include "live/overrides.h"

#include "dsl/messages.h"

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

static bool find_let_anywhere(const Text *text, const UsedFiles *used, const char *name,
                              size_t length, Text *rest) {
    bool found = find_let(text, name, length, rest);
    VEC_EACH (file, used->list)
        found = found || find_let(&file->text, name, length, rest);
    return found;
}

static bool let_is_unchanged(const char *override, const Source *playing, const LiveCommand *edit) {
    size_t length = strcspn(override, "=");
    Text before = {0}, after = {0};
    bool same = find_let_anywhere(&playing->text, &playing->used, override, length, &before) &&
                find_let_anywhere(&edit->whole, &edit->whole_files, override, length, &after) &&
                strcmp(text_string(&before), text_string(&after)) == 0;
    VEC_FREE(before);
    VEC_FREE(after);
    return same;
}

static char **find(const Strings *overrides, const char *name) {
    VEC_EACH (override, *overrides)
        if (strcspn(*override, "=") == strlen(name) && strncmp(*override, name, strlen(name)) == 0)
            return override;
    return NULL;
}

static void drop(Strings *overrides, char **override) {
    free(*override);
    memmove(override, override + 1,
            (size_t)(overrides->items + --overrides->count - override) * sizeof *override);
}

static void set(Strings *overrides, const char *name, const char *expression) {
    Text definition = {0};
    text_format(&definition, "%s=%s", name, expression);
    if (find(overrides, name))
        drop(overrides, find(overrides, name));
    VEC_PUSH(*overrides, definition.items);
}

static bool unset(Strings *overrides, const LiveCommand *command, Text *messages) {
    if (command->operands.count == 0)
        strings_free(overrides);
    bool known = true;
    VEC_EACH (name, command->operands) {
        if (find(overrides, *name))
            drop(overrides, find(overrides, *name));
        else
            known =
                message_error(messages, "`%s` has not been set; `status` shows what has", *name);
    }
    return known;
}

bool overrides_follow(Strings *overrides, const Source *playing, const LiveCommand *edit,
                      Text *messages) {
    if (command_changes_text(edit)) {
        for (size_t i = overrides->count; i-- > 0;)
            if (edit_kind(edit) == EDIT_NEXT ||
                !let_is_unchanged(overrides->items[i], playing, edit))
                drop(overrides, &overrides->items[i]);
    } else if (edit_kind(edit) == EDIT_SET) {
        set(overrides, edit->operands.items[0], edit->operands.items[1]);
    } else {
        return unset(overrides, edit, messages);
    }
    return true;
}
