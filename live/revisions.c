#include "live/revisions.h"

#include "dsl/blocks.h"
#include "dsl/messages.h"

bool edit_resolve(LiveCommand *edit, const Version *playing, const Revisions *revisions,
                  Text *messages) {
    EditKind kind = edit_kind(edit);
    const Text *text = command_is(edit, VERB_BRINGS_TEXT) ? &edit->text : &playing->source.text;
    const char *path = edit->path;
    edit->whole.count = 0;
    free(edit->whole_path);
    edit->whole_path = NULL;
    if (kind == EDIT_BLOCK)
        return block_merge(&playing->source.text, text, edit->net, &edit->whole, messages);
    if (kind == EDIT_UNDO || kind == EDIT_REDO) {
        const RevisionStack *stack = kind == EDIT_UNDO ? &revisions->to_undo : &revisions->to_redo;
        if (stack->count == 0)
            return message_error(messages, "there is nothing to %s", edit->verb->name);
        text = &VEC_LAST(*stack).text;
        path = VEC_LAST(*stack).path;
    }
    text_append(&edit->whole, text_string(text), text->count);
    edit->whole_path = path ? strdup(path) : NULL;
    return true;
}

static void drop(RevisionStack *stack, size_t index) {
    Revision *revision = &stack->items[index];
    VEC_FREE(revision->text);
    free(revision->path);
    memmove(revision, revision + 1, (--stack->count - index) * sizeof *revision);
}

static void empty(RevisionStack *stack) {
    while (stack->count > 0)
        drop(stack, stack->count - 1);
    VEC_FREE(*stack);
}

static void push(RevisionStack *stack, const Source *source) {
    Revision revision = {.path = source->path ? strdup(source->path) : NULL};
    text_append(&revision.text, text_string(&source->text), source->text.count);
    VEC_PUSH(*stack, revision);
    size_t bytes = 0;
    VEC_EACH (each, *stack)
        bytes += each->text.count;
    while (stack->count > UNDO_STEPS_MAX || (bytes > UNDO_BYTES_MAX && stack->count > 1)) {
        bytes -= stack->items[0].text.count;
        drop(stack, 0);
    }
}

void revisions_follow(Revisions *revisions, const LiveCommand *edit, const Version *before) {
    EditKind kind = edit_kind(edit);
    if (kind == EDIT_NEXT) {
        revisions_free(revisions);
    } else if (kind == EDIT_UNDO || kind == EDIT_REDO) {
        RevisionStack *from = kind == EDIT_UNDO ? &revisions->to_undo : &revisions->to_redo;
        drop(from, from->count - 1);
        push(kind == EDIT_UNDO ? &revisions->to_redo : &revisions->to_undo, &before->source);
    } else if (strcmp(text_string(&edit->whole), text_string(&before->source.text)) != 0) {
        push(&revisions->to_undo, &before->source);
        empty(&revisions->to_redo);
    }
}

void revisions_free(Revisions *revisions) {
    empty(&revisions->to_undo);
    empty(&revisions->to_redo);
}
