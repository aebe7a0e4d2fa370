// The verb that plays one cycle of a pattern beside the song.
#include "dsl/blocks.h"
#include "live/edit_check.h"
#include "live/verbs/verb.h"

// The playing piece with the pattern as its only voice, so that it has the piece's names and
// sounds.
static Version *compile_alone(const VerbCall *call, Text *messages) {
    const Source *playing = &set_state_version(call->state)->source;
    Text block = {0}, whole = {0};
    text_format(&block, "play " ONCE_VOICE " = %s", call->command->operands.items[0]);
    Version *version = block_merge(&playing->text, &block, NULL, &whole, messages)
                           ? version_compile(playing, NULL, &whole, call->state->options,
                                             &call->state->settings.overrides, messages)
                           : NULL;
    VEC_FREE(block);
    VEC_FREE(whole);
    if (!version)
        return NULL;
    Piece *piece = version->source.piece;
    piece->voices.items[0] = piece->voices.items[piece_find_voice(piece, ONCE_VOICE)];
    piece->voices.count = 1;
    piece->end_net = NO_INDEX;
    piece_drop_buses(piece);
    return version;
}

bool verb_once(const VerbCall *call) {
    LiveCommand *command = call->command;
    uint64_t playing = set_state_version(call->state)->number;
    if (!command->compiled || command->compiled_against != playing) {
        // The piece's own warnings have been given already.
        Text said = {0};
        version_release(command->compiled);
        command->compiled = compile_alone(call, &said);
        command->compiled_against = playing;
        text_add(call->messages, command->compiled ? "" : text_string(&said));
        VEC_FREE(said);
    }
    if (!command->compiled)
        return false;
    Generation *once = &call->update->change.once;
    *once = (Generation){command->compiled, performance_new(command->compiled->source.piece)};
    return trial_plays(&(Trial){once->version, once->performance, RAT_ZERO, RAT_ONE},
                       call->messages);
}
