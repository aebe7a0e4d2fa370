#include "app/help/help.h"

#include <utf8proc.h>

// As roff that prints just these characters.
static void write_plain(Text *out, const char *text) {
    text_add(out, "\\&");
    for (utf8proc_int32_t code; text && *text;) {
        text += utf8proc_iterate((const uint8_t *)text, -1, &code);
        if (code > 0x7F)
            text_format(out, "\\[u%04X]", (unsigned)code);
        else if (strchr("\\-'`~^", code))
            text_format(out, "\\N'%d'", code);
        else
            text_format(out, "%c", code);
    }
}

static void write_entries(Text *out, const Option *entries) {
    for (; entries && entries->name; entries++) {
        text_add(out, ".TP\n\\fB");
        write_plain(out, entries->name);
        text_add(out, "\\fR \\fI");
        write_plain(out, entries->value);
        text_add(out, "\\fR\n");
        write_plain(out, entries->help);
        text_add(out, "\n");
    }
}

static void write_command(Text *out, const Command *command) {
    text_format(out, ".SS petrichor %s ", command->name);
    write_plain(out, command->operands);
    text_add(out, "\n");
    write_plain(out, command->summary);
    text_add(out, command->reads_piece ? ". It also takes the options of a piece.\n" : ".\n");
    write_entries(out, command->subcommands);
    write_entries(out, command->options);
    text_add(out, ".PP\n.EX\n");
    write_plain(out, command->example);
    text_add(out, "\n.EE\n");
}

void write_manual(Text *out, const Command *const *commands, const char *version) {
    static const Option statuses[] = {
        {"0", NULL, "all is well"},
        {"1", NULL, "check found a fault"},
        {"2", NULL, "bad usage or input, or output that could not be written"},
        {"3", NULL, "check found no fault, but an answer is unknown"},
        {0}};
    static const Option environment[] = {
        {"PETRICHOR_SOCKET", NULL, "the socket by which send reaches a player"},
        {"PETRICHOR_DIRT_SAMPLES", NULL, "where Dirt-Samples is; empty to do without it"},
        {0}};
    text_format(out,
                ".TH PETRICHOR 1 \"\" \"Petrichor %s\"\n.SH NAME\npetrichor \\- " PETRICHOR_SUMMARY
                "\n.SH SYNOPSIS\n\\fBpetrichor\\fR \\fICOMMAND\\fR [\\fIARGUMENTS\\fR]\n"
                ".SH COMMANDS\n",
                version);
    for (; *commands; commands++)
        write_command(out, *commands);
    text_add(out, ".SH OPTIONS OF A PIECE\n\\fIFILE\\fR may be \\fB\\-\\fR, for standard input.\n");
    write_entries(out, piece_options);
    text_add(out, ".SH EXIT STATUS\n");
    write_entries(out, statuses);
    text_add(out, ".SH ENVIRONMENT\n");
    write_entries(out, environment);
    text_add(out, ".SH SEE ALSO\nThe manual and the example pieces, installed in "
                  "\\fIshare/doc/petrichor\\fR.\n");
}
