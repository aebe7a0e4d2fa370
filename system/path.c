#include "system/path.h"

#include "engine/base/text.h"

#include <sys/stat.h>

char *path_folder(const char *file) {
    Text folder = {0};
    text_format(&folder, "%.*s.", (int)(path_name(file) - file), file);
    char *resolved = realpath(folder.items, NULL),
         *working = resolved || file[0] == '/' ? NULL : realpath(".", NULL);
    folder.count = 0;
    if (resolved)
        text_format(&folder, "%s%s", resolved, strcmp(resolved, "/") == 0 ? "" : "/");
    else
        text_format(&folder, "%s%s%.*s", working ? working : "", working ? "/" : "",
                    (int)(path_name(file) - file), file);
    free(resolved);
    free(working);
    return folder.items;
}

char *path_absolute(const char *path) {
    char *folder = path_folder(path);
    Text whole = {0};
    text_format(&whole, "%s%s", folder, path_name(path));
    free(folder);
    return whole.items;
}

char *path_relative(const char *folder, const char *path) {
    char *target = path_absolute(path);
    size_t shared = 0;
    for (size_t i = 0; folder[i] && folder[i] == target[i]; i++)
        shared = folder[i] == '/' ? i + 1 : shared;
    Text way = {0};
    for (const char *at = folder + shared; *at; at++)
        text_add(&way, *at == '/' ? "../" : "");
    text_add(&way, target[shared] || way.count > 0 ? target + shared : ".");
    free(target);
    return way.items;
}

bool paths_lead_to_one_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
