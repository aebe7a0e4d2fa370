#include "live/revisions.h"

#include "dsl/blocks.h"
#include "dsl/messages.h"

static const char *path_of(const LiveCommand *edit, const Version *playing) {
    return edit->whole_path ? edit->whole_path : playing->source.path;
}

// The files that came with the edit, and for the rest those of the text that it builds on.
static void find_files(LiveCommand *edit, const Version *playing, const UsedFiles *others) {
    UsedFiles known = used_files_copy(&edit->files);
    VEC_EACH (file, others->list)
        used_files_add(&known, file->name, &file->text);
    used_files_free(&edit->whole_files);
    edit->whole_files = used_files_gather(&edit->whole, path_of(edit, playing), &known, NULL);
    used_files_free(&known);
}

void edit_read_files(LiveCommand *edit, const Version *playing) {
    if (!command_is(edit, VERB_BRINGS_TEXT) || !text_uses_files(&edit->text))
        return;
    assert(edit->files.list.count == 0);
    edit->files =
        used_files_gather(&edit->whole, path_of(edit, playing), NULL, playing->source.read);
    used_files_free(&edit->whole_files);
    edit->whole_files = used_files_copy(&edit->files);
}

bool edit_resolve(LiveCommand *edit, const Version *playing, const Revisions *revisions,
                  Text *messages) {
    EditKind kind = edit_kind(edit);
    const Text *text = command_is(edit, VERB_BRINGS_TEXT) ? &edit->text : &playing->source.text;
    const char *path = edit->path;
    edit->whole.count = 0;
    free(edit->whole_path);
    edit->whole_path = NULL;
    const UsedFiles *files = &playing->source.used;
    if (kind == EDIT_BLOCK &&
        !block_merge(&playing->source.text, text, edit->net, &edit->whole, messages))
        return false;
    if (kind == EDIT_UNDO || kind == EDIT_REDO) {
        const RevisionStack *stack = kind == EDIT_UNDO ? &revisions->to_undo : &revisions->to_redo;
        if (stack->count == 0)
            return message_error(messages, "there is nothing to %s", edit->verb->name);
        text = &VEC_LAST(*stack).text;
        path = VEC_LAST(*stack).path;
        files = &VEC_LAST(*stack).used;
    }
    if (kind != EDIT_BLOCK) {
        text_append(&edit->whole, text_string(text), text->count);
        edit->whole_path = path ? strdup(path) : NULL;
    }
    find_files(edit, playing, files);
    return true;
}

static void drop(RevisionStack *stack, size_t index) {
    Revision *revision = &stack->items[index];
    VEC_FREE(revision->text);
    free(revision->path);
    used_files_free(&revision->used);
    memmove(revision, revision + 1, (--stack->count - index) * sizeof *revision);
}

static void empty(RevisionStack *stack) {
    while (stack->count > 0)
        drop(stack, stack->count - 1);
    VEC_FREE(*stack);
}

static void push(RevisionStack *stack, const Source *source) {
    Revision revision = {.path = source->path ? strdup(source->path) : NULL,
                         .used = used_files_copy(&source->used)};
    text_append(&revision.text, text_string(&source->text), source->text.count);
    VEC_PUSH(*stack, revision);
    size_t bytes = 0;
    VEC_EACH (each, *stack)
        bytes += each->text.count + used_files_bytes(&each->used);
    while (stack->count > UNDO_STEPS_MAX || (bytes > UNDO_BYTES_MAX && stack->count > 1)) {
        bytes -= stack->items[0].text.count + used_files_bytes(&stack->items[0].used);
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
    } else if (strcmp(text_string(&edit->whole), text_string(&before->source.text)) != 0 ||
               !used_files_equal(&edit->whole_files, &before->source.used)) {
        push(&revisions->to_undo, &before->source);
        empty(&revisions->to_redo);
    }
}

void revisions_free(Revisions *revisions) {
    empty(&revisions->to_undo);
    empty(&revisions->to_redo);
}
