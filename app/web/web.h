// The live view: a page that shows a running player and pokes it.
#pragma once
#include "app/command.h"
#include "library/player.h"

#define WEB_OPTION                                                                                 \
    { "--web", "[PORT]", "serve a live view of the nets on 127.0.0.1 (any free port)" }

typedef struct Web Web;

// Leaves `*web` NULL without --web. Complains when it returns false.
bool web_open(Web **web, const Arguments *arguments);
// Starts answering, and prints the page's address. These two do nothing with NULL.
void web_start(Web *web, Player *player);
// It must come before the player is closed.
void web_close(Web **web);

// Does one of the subprocesses (system/subprocess.h) that the live view sends. False if it has no
// such subprocess.
bool web_run_subprocess(const char *name);
