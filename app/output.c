#include "app/output.h"

#include "app/terminal.h"
#include "system/output_file.h"

bool write_output(const char *path, const void *bytes, size_t length) {
    Failure failure = {0};
    if (strcmp(path, "-") == 0)
        return fwrite(bytes, 1, length, stdout) == length;
    return output_write_whole(path, bytes, length, &failure) || refuse("%s", failure.message);
}
