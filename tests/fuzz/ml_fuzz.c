// CPN ML. The input's first lines are a marking, a guard and two inscriptions, and the rest are
// declarations.
#include "fuzz/fuzz.h"

static void add_line(Text *model, const char *before, const char **lines, const char *after) {
    size_t length = strcspn(*lines, "\n");
    text_format(model, "%s<![CDATA[%.*s]]>%s", before, (int)length, *lines, after);
    *lines += length + ((*lines)[length] == '\n');
}

#define ARC(orientation)                                                                           \
    "<arc orientation='" orientation "'><transend idref='t'/><placeend idref='p'/><annot><text>"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Text input = fuzz_text(bytes, size), page = {0}, model = {0};
    const char *lines = text_string(&input);
    add_line(&page, "<place id='p'><text>p</text><type><text>C</text></type><initmark><text>",
             &lines, "</text></initmark></place>");
    add_line(&page, "<trans id='t'><text>t</text><cond><text>", &lines, "</text></cond></trans>");
    add_line(&page, ARC("PtoT"), &lines, "</text></annot></arc>");
    add_line(&page, ARC("TtoP"), &lines, "</text></annot></arc>");
    text_add(&model,
             "<?xml version='1.0' encoding='iso-8859-1'?><workspaceElements><cpnet><globbox>");
    while (*lines)
        add_line(&model, "<ml>", &lines, "</ml>");
    text_format(
        &model,
        "</globbox><page id='g'><pageattr name='Top'/>%s</page></cpnet></workspaceElements>",
        page.items);
    fuzz_source("input.cpn", model, (const char *[]){"--count", NULL});
    VEC_FREE(page);
    VEC_FREE(input);
    return 0;
}
