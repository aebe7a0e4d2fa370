// The names of the sounds that a piece can play. Folders are listed, but no file is opened.
#pragma once
#include "audio/banks/catalogue.h"
#include "dsl/source.h"
#include "engine/base/key_set.h"
#include "engine/pattern/pattern.h"

typedef struct {
    Catalogue catalogue;
    Failure failure; // of the first folder that cannot be read
    KeySet asked;
} Sounds;

// `source` may be NULL.
Sounds sounds_open(const Source *source);
void sounds_close(Sounds *sounds);

// `detail` is the kit's description, or the folder's path.
void sounds_each(Sounds *sounds, void (*visit)(void *context, const char *name, const char *detail),
                 void *context);
// The first time that it is asked about an event whose sound does not exist, appends a message and
// is true.
bool sounds_explain_once(Sounds *sounds, const Event *event, Text *message);
