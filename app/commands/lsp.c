#include "app/command.h"
#include "app/live/socket.h"
#include "app/lsp/server.h"

static ExitStatus run_lsp(const Arguments *arguments) {
    if (arguments->operands.count > 0)
        return complain("`lsp` takes no file: an editor starts it, and tells it what is open");
    return server_run(argument(arguments, "--socket")) ? EXIT_FINE : EXIT_FAULT;
}

const Command lsp_command = {
    .name = "lsp",
    .operands = "[OPTIONS]",
    .summary = "Serve an editor, by the Language Server Protocol",
    .example = "petrichor lsp",
    .options = (const Option[]){SOCKET_OPTION,
                                {"--stdio", NULL, "changes nothing; some editors always pass it"},
                                {0}},
    .run = run_lsp,
};
