#include "live/version.h"

#include "dsl/messages.h"
#include "engine/piece/performance.h"

static const char *kept(Version *version, const char *name) {
    if (name)
        strings_add(&version->names, name);
    return name ? VEC_LAST(version->names) : NULL;
}

Version *version_from(Source *source) {
    static atomic_uint_fast64_t made;
    assert(source->piece);
    Version *version = NEW(Version, 1);
    version->source = *source;
    version->source.name = kept(version, source->name);
    version->source.path = kept(version, source->path);
    version->number = ++made;
    version->references = 1;
    *source = (Source){0};
    return version;
}

bool compile_to_play(Source *source, const SourceOptions *options, Text *messages) {
    Failure failure = {0};
    return source_compile(source, options, messages) &&
           (piece_can_run(source->piece, &failure) || message_failure(messages, source, &failure));
}

Version *version_compile(const Source *like, const char *path, const Text *text,
                         const SourceOptions *options, const Strings *overrides, Text *messages) {
    Source source = {.name = path ? path : like->name, .path = path ? path : like->path};
    SourceOptions all = source_options_copy(options);
    VEC_EACH (override, *overrides)
        strings_add(&all.definitions, *override);
    text_append(&source.text, text_string(text), text->count);
    source.used = used_files_copy(&like->used);
    bool compiled = compile_to_play(&source, &all, messages);
    source.read = like->read;
    Version *version = compiled ? version_from(&source) : NULL;
    source_close(&source);
    source_options_free(&all);
    return version;
}

Version *version_hold(Version *version) {
    assert(version->references > 0);
    version->references++;
    return version;
}

void version_release(Version *version) {
    assert(!version || version->references > 0);
    if (!version || --version->references > 0)
        return;
    source_close(&version->source);
    strings_free(&version->names);
    free(version);
}
