#include "dsl/used_files.h"

#include "dsl/syntax/parser.h"

// A `use` starts its line, so they can be found without parsing the rest. NULL after the last.
static const char *next_use(const char *line) {
    for (; *(line = skip_blank(line)); line += strcspn(line, "\r\n"))
        if (strncmp(line, "use", strlen("use")) == 0 && *skip_space(line + strlen("use")) == '\'')
            return line;
    return NULL;
}

bool text_uses_files(const Text *text) {
    return next_use(text_string(text));
}

static bool is_from_home(const char *path) {
    return strncmp(path, "~/", 2) == 0;
}

// The caller frees it. `beside` is a file.
static char *path_beside(const char *beside, const char *path) {
    bool is_relative = path[0] != '/' && !is_from_home(path);
    Text joined = {0};
    text_format(&joined, "%.*s%s", is_relative ? (int)(path_name(beside) - beside) : 0, beside,
                path);
    return joined.items;
}

static char *plain_name(const char *path) {
    Text name = {0};
    size_t fixed = is_from_home(path) ? 2 : path[0] == '/';
    text_append(&name, path, fixed);
    for (const char *at = path + fixed; *at; at += *at == '/') {
        size_t length = strcspn(at, "/");
        bool goes_up = length == 2 && strncmp(at, "..", 2) == 0;
        if (goes_up && name.count > fixed) {
            for (name.count--; name.count > fixed && name.items[name.count - 1] != '/';)
                name.count--;
        } else if (length > 1 || (length == 1 && *at != '.')) {
            text_append(&name, at, length + (at[length] == '/'));
            fixed = goes_up ? name.count : fixed;
        }
        at += length;
    }
    char *plain = strndup(text_string(&name), name.count);
    VEC_FREE(name);
    return plain;
}

static const UsedFile *find(const UsedFiles *files, const char *name) {
    for (size_t i = 0; files && i < files->list.count; i++)
        if (strcmp(files->list.items[i].name, name) == 0)
            return &files->list.items[i];
    return NULL;
}

// A text whose `use` lines are being followed.
typedef struct UsingText {
    const char *name, *path, *text;
    uint32_t offset;
    SourceSpan used_at;
    const struct UsingText *user; // NULL for the piece
} UsingText;

typedef struct {
    UsedFiles found;
    const UsedFiles *known;
    FileReader *read;
    size_t end; // of the texts so far
} Gathering;

// Appends the files from `name` down to this one, if it is among the users.
static bool write_circle(Text *out, const UsingText *user, const char *name) {
    if (!user || (strcmp(user->name, name) != 0 && !write_circle(out, user->user, name)))
        return false;
    text_format(out, "%s uses ", user->name);
    return true;
}

static bool fetch(Gathering *gathering, UsedFile *file, SourceSpan at) {
    Failure *failure = &gathering->found.failure, reading = {0};
    const UsedFile *known = find(gathering->known, file->name);
    if (known)
        text_append(&file->text, text_string(&known->text), known->text.count);
    else if (!gathering->read)
        return failure_set(failure, at, "'%s' did not come with this text", file->name);
    else if (!gathering->read(file->path, &file->text, &reading))
        return failure_set(failure, at, "%s", reading.message);
    return used_files_bytes(&gathering->found) <= USED_BYTES_MAX ||
           failure_set(failure, at,
                       "with this, the files that are used pass %d MB, which is the limit",
                       USED_BYTES_MAX >> 20);
}

static void follow_uses(Gathering *gathering, const UsingText *user);

static void take_file(Gathering *gathering, const UsingText *user, const char *name,
                      const char *written, SourceSpan at) {
    const char *home = getenv("HOME");
    Text path = {0};
    if (home && is_from_home(written))
        text_format(&path, "%s%s", home, written + 1);
    else
        path.items = path_beside(user->path, written);
    VEC_PUSH(gathering->found.list, (UsedFile){.name = strdup(name),
                                               .path = path.items,
                                               .offset = (uint32_t)gathering->end + 1,
                                               .used_at = user->user ? user->used_at : at});
    UsedFile *file = &VEC_LAST(gathering->found.list);
    if (!fetch(gathering, file, at))
        return;
    gathering->end += 1 + file->text.count;
    follow_uses(gathering, &(UsingText){file->name, file->path, text_string(&file->text),
                                        file->offset, file->used_at, user});
}

static void follow_use(Gathering *gathering, const UsingText *user, const char *written,
                       SourceSpan at) {
    Failure *failure = &gathering->found.failure;
    char *joined = path_beside(user->name, written), *name = plain_name(joined);
    Text circle = {0};
    bool is_new = !find(&gathering->found, name);
    if (!*path_name(name))
        failure_set(failure, at, "name a file, as in use 'mine.petri'");
    else if (write_circle(&circle, user, name))
        failure_set(failure, at, "these files use each other in a circle: %s%s", circle.items,
                    name);
    else if (is_new && gathering->found.list.count == USED_FILES_MAX)
        failure_set(failure, at, "this uses more than %d files, which is the limit",
                    USED_FILES_MAX);
    else if (is_new)
        take_file(gathering, user, name, written, at);
    VEC_FREE(circle);
    free(joined);
    free(name);
}

// A line that cannot be read is left for the loader to report.
static void follow_uses(Gathering *gathering, const UsingText *user) {
    for (const char *line = user->text; !gathering->found.failure.failed && (line = next_use(line));
         line += strcspn(line, "\r\n")) {
        Parser parser = {.scanner = {.text = line, .position = strlen("use")}};
        Syntax name = parse_node_name(&parser, "a file's name");
        if (name.kind == SYNTAX_WORD)
            follow_use(gathering, user, name.word,
                       (SourceSpan){user->offset + (uint32_t)(line - user->text),
                                    name.at.offset + name.at.length});
        parser_free(&parser);
    }
}

UsedFiles used_files_gather(const Text *text, const char *path, const UsedFiles *known,
                            FileReader *read) {
    Gathering gathering = {.known = known, .read = read, .end = text->count};
    path = path ? path : "";
    follow_uses(&gathering,
                &(UsingText){.name = path_name(path), .path = path, .text = text_string(text)});
    return gathering.found;
}

void used_files_add(UsedFiles *files, const char *name, const Text *text) {
    UsedFile file = {.name = strdup(name), .path = strdup(name)};
    text_append(&file.text, text_string(text), text->count);
    VEC_PUSH(files->list, file);
}

UsedFiles used_files_copy(const UsedFiles *files) {
    UsedFiles copy = {.failure = files->failure};
    VEC_EACH (file, files->list) {
        UsedFile twin = {strdup(file->name), strdup(file->path), .offset = file->offset,
                         .used_at = file->used_at};
        text_append(&twin.text, text_string(&file->text), file->text.count);
        VEC_PUSH(copy.list, twin);
    }
    return copy;
}

void used_files_free(UsedFiles *files) {
    VEC_EACH (file, files->list) {
        free(file->name);
        free(file->path);
        VEC_FREE(file->text);
    }
    VEC_FREE(files->list);
    *files = (UsedFiles){0};
}

bool used_files_equal(const UsedFiles *a, const UsedFiles *b) {
    bool equal = a->list.count == b->list.count;
    for (size_t i = 0; equal && i < a->list.count; i++)
        equal = VEC_EQUAL(a->list.items[i].text, b->list.items[i].text);
    return equal;
}

size_t used_files_bytes(const UsedFiles *files) {
    size_t bytes = 0;
    VEC_EACH (file, files->list)
        bytes += file->text.count;
    return bytes;
}

const UsedFile *used_file_at(const UsedFiles *files, SourceSpan at) {
    for (size_t i = 0; files && i < files->list.count; i++) {
        const UsedFile *file = &files->list.items[i];
        if (at.offset >= file->offset && at.offset - file->offset <= file->text.count)
            return file;
    }
    return NULL;
}

SourceSpan span_in_own_text(const UsedFiles *files, SourceSpan at) {
    const UsedFile *file = used_file_at(files, at);
    return file ? file->used_at : at;
}
