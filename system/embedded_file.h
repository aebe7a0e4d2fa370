// A text file that cmake/Embed.cmake has made part of the program. A list ends with a NULL name.
#pragma once

typedef struct {
    const char *name, *text;
} EmbeddedFile;
