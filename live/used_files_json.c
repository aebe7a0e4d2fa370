#include "live/used_files_json.h"

json_t *used_files_to_json(const UsedFiles *files) {
    json_t *object = files->list.count > 0 ? json_object() : NULL;
    VEC_EACH (file, files->list)
        json_object_set_new(object, file->name,
                            json_stringn(text_string(&file->text), file->text.count));
    return object;
}

bool used_files_from_json(UsedFiles *files, json_t *object) {
    if (object && (!json_is_object(object) || json_object_size(object) > USED_FILES_MAX))
        return false;
    const char *name;
    json_t *value;
    json_object_foreach(object, name, value) {
        if (!json_is_string(value))
            return false;
        Text text = {0};
        text_add(&text, json_string_value(value));
        used_files_add(files, name, &text);
        VEC_FREE(text);
    }
    return true;
}
