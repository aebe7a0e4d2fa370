// What can be played: the banks of the sample folders, and the built-in kit.
#include "app/command.h"
#include "audio/banks/banks.h"
#include "io/files/kit_export.h"
#include "io/files/sound_decoder.h"

typedef struct {
    bool shows_files;
    size_t banks;
    const char *folder;
} PrintedBanks;

static void print_bank(void *context, const BankInfo *bank) {
    PrintedBanks *listing = context;
    if (listing->banks == 0 || bank->folder != listing->folder)
        say(stdout, "%s%s\n", listing->banks > 0 ? "\n" : "",
            bank->folder ? bank->folder : "built in");
    listing->banks++;
    listing->folder = bank->folder;
    say(stdout, "  %-12s %3zu%s%s\n", bank->name, bank->count, bank->description ? "  " : "",
        bank->description ? bank->description : "");
    for (size_t i = 0; listing->shows_files && bank->files && i < bank->count; i++)
        say(stdout, "    %s:%zu  %s\n", bank->name, i, strrchr(bank->files[i], '/') + 1);
}

static ExitStatus complain_of_no_match(Banks *banks, const char *glob) {
    const Sample *sample;
    Text message = {0};
    if (!strchr(glob, '*') &&
        banks_load(banks, (SoundRequest){.name = glob}, &sample) == SOUND_UNKNOWN)
        banks_explain_unknown(banks, glob, &message);
    else
        text_format(&message, "nothing that can be played matches '%s'", glob);
    complain("%s", text_string(&message));
    VEC_FREE(message);
    return EXIT_BAD_INPUT;
}

static ExitStatus list(Banks *banks, const char *glob) {
    PrintedBanks listing = {.shows_files = glob != NULL};
    banks_list(banks, glob ? glob : "*", print_bank, &listing);
    Text warning = {0};
    while (banks_next_warning(banks, &warning))
        warn("%s", text_string(&warning));
    VEC_FREE(warning);
    return listing.banks == 0 && glob ? complain_of_no_match(banks, glob) : EXIT_FINE;
}

static ExitStatus export_kit(const Arguments *arguments) {
    if (arguments->operands.count > 0 || arguments->options.count > 1)
        return complain("--export writes the whole built-in kit, and takes nothing but its folder");
    Text messages = {0};
    const char *folder = argument(arguments, "--export");
    bool written = *folder ? kit_export(folder, &messages) : refuse("--export needs a folder");
    print_messages(&messages);
    if (written)
        say(stderr, "wrote the kit to %s\n", folder);
    return written ? EXIT_FINE : EXIT_BAD_INPUT;
}

static ExitStatus run(const Arguments *arguments) {
    if (argument(arguments, "--export"))
        return export_kit(arguments);
    if (arguments->operands.count > 1)
        return complain("samples takes one name at most; quote a name that holds `*`");
    VEC(const char *) folders = {0};
    for (size_t i = 0; i < arguments->options.count; i++)
        VEC_PUSH(folders, arguments->options.items[i].value);
    Failure failure = {0};
    Banks *banks = banks_open(folders.items, folders.count, &sound_file_decoder, &failure);
    VEC_FREE(folders);
    if (!banks)
        return complain("%s", failure.message);
    ExitStatus status =
        list(banks, arguments->operands.count ? arguments->operands.items[0] : NULL);
    banks_close(banks);
    return status;
}

const Command samples_command = {
    .name = "samples",
    .operands = "[NAME]",
    .summary = "List the sounds that can be played, or the files of one bank",
    .example = "petrichor samples --samples ~/sounds 'drum*'",
    .options =
        (const Option[]){{"--samples", "DIR", "a folder of samples; may be repeated"},
                         {"--export", "DIR", "write the built-in kit there, for SuperDirt to load"},
                         {0}},
    .run = run,
};
