// The thread that reviews documents: a glance at each new text at once, and a thorough look when
// the typing pauses. A review of a text that has been changed is dropped.
#include "app/lsp/server.h"
#include "system/clock.h"
#include "system/file.h"
#include "system/platform.h"
#include "views/editor/review.h"

#define PAUSE_SECONDS 0.3

void answer_lenses(Document *document) {
    if (json_array_size(document->lens_requests) == 0)
        return;
    const Outline *outline = document_outline(document);
    json_t *lenses = json_array();
    for (uint32_t i = 0; i < outline->entities.count; i++) {
        const char *fate = document_fate(document, i);
        SourceSpan at = outline->entities.items[i].definition;
        if (!fate || at.length == 0)
            continue;
        Text title = {0};
        text_format(&title, "%s%s",
                    document->loaded == document->revision ? "" : "last good text: ", fate);
        json_array_append_new(lenses, json_pack("{so s{so ss}}", "range",
                                                buffer_range(&document->buffer, at), "command",
                                                "title", json_of_text(title.items), "command", ""));
        VEC_FREE(title);
    }
    for (size_t i = 0; i < json_array_size(document->lens_requests); i++)
        wire_reply(json_array_get(document->lens_requests, i), json_incref(lenses));
    json_array_clear(document->lens_requests);
    json_decref(lenses);
}

static void publish(Document *document, const Review *review) {
    enum { TAG_UNNECESSARY = 1 };
    json_t *list = json_array();
    VEC_EACH (remark, review->remarks)
        json_array_append_new(
            list, json_pack("{so si ss so so*}", "range",
                            buffer_range(&document->buffer, remark->at), "severity", remark->kind,
                            "source", "petrichor", "message", json_of_text(remark->message), "tags",
                            remark->dims ? json_pack("[i]", TAG_UNNECESSARY) : NULL));
    wire_notify("textDocument/publishDiagnostics",
                json_pack("{ss sI so}", "uri", document->uri, "version", document->version,
                          "diagnostics", list));
}

static void take_review(const Server *server, Document *document, Review *review,
                        Version *compiled) {
    document->reviewed =
        compiled && document->reviewed == REVIEWED_NOT ? REVIEWED_AT_A_GLANCE : REVIEWED_FULLY;
    if (compiled) {
        version_release(document->compiled);
        strings_free(&document->fates);
        document->compiled = version_hold(compiled);
        document->fates = strings_copy(&review->fates);
        document->loaded = document->revision;
    }
    publish(document, review);
    answer_lenses(document);
    if (server->refreshes_lenses && document->reviewed == REVIEWED_FULLY && compiled)
        wire_ask("workspace/codeLens/refresh");
}

// It lets go of the lock meanwhile, so the document may be gone by the end.
static void review_document(Server *server, Document *document) {
    Review review = {0};
    if (document_is_too_long(document)) {
        Text message = {0};
        text_format(&message,
                    "this file is longer than %d MB, the limit for an editor's help; `petrichor "
                    "check` reads it",
                    DOCUMENT_BYTES_MAX >> 20);
        review_add(&review, REMARK_WARNING, NOWHERE, message.items);
        take_review(server, document, &review, NULL);
        review_free(&review);
        VEC_FREE(message);
        return;
    }
    char *path = document->path ? strdup(document->path) : NULL;
    Source source = {.path = path};
    text_append(&source.text, document->buffer.text.items, document->buffer.text.count);
    bool thorough = document->reviewed == REVIEWED_AT_A_GLANCE;
    uint64_t revision = document->revision;
    server->review_is_stale = false;
    pthread_mutex_unlock(&server->lock);
    source.used = used_files_gather(&source.text, path, NULL, file_read_regular);
    UsedFiles used = used_files_copy(&source.used);
    Version *compiled = review_load(&review, &source);
    if (compiled)
        review_behaviour(&review, compiled, thorough, &server->review_is_stale);
    review_point_at_uses(&review, &used);
    used_files_free(&used);
    pthread_mutex_lock(&server->lock);
    VEC_EACH (each, server->documents)
        if ((*each)->revision == revision && !server->review_is_stale && !server->closing)
            take_review(server, *each, &review, compiled);
    version_release(compiled);
    review_free(&review);
    free(path);
}

void *reviewer_run(void *context) {
    enum { IDLE_SECONDS = 3600 };
    Server *server = context;
    pthread_mutex_lock(&server->lock);
    while (!server->closing) {
        Document *next = NULL;
        VEC_EACH (document, server->documents)
            if ((*document)->reviewed < (next ? next->reviewed : REVIEWED_FULLY))
                next = *document;
        double wait = !next ? IDLE_SECONDS
                      : next->reviewed == REVIEWED_NOT
                          ? 0
                          : next->changed_at + PAUSE_SECONDS - monotonic_seconds();
        if (wait > 0)
            condition_wait(&server->changed, &server->lock, wait);
        else
            review_document(server, next);
    }
    pthread_mutex_unlock(&server->lock);
    return NULL;
}
