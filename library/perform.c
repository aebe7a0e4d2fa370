// A live performance for a host that pulls the sound itself.
#include "io/files/sound_decoder.h"
#include "library/loaded.h"
#include "library/player.h"
#include "live/outputs/sampler_output.h"
#include "live/render/score.h"

struct PetrichorPerformance {
    Stream *stream;
    Outputs *outputs;
    Player *player;
};

// The piece is compiled again, since a version is freed by whichever thread last uses it.
static bool start(PetrichorPerformance *performance, const PetrichorPiece *piece, int rate,
                  unsigned flags, Text *messages) {
    if (rate < RATE_MIN || rate > RATE_MAX)
        return message_error(messages, "the rate must be from %d to %d", RATE_MIN, RATE_MAX);
    Failure failure = {0};
    performance->stream = stream_new(rate, 2, true, false);
    performance->outputs = outputs_for_stream(performance->stream, rate, &sound_file_decoder,
                                              &piece->source.sample_folders, &failure);
    if (!performance->outputs)
        return message_error(messages, "%s", failure.message);
    Version *version = version_compile(&piece->source, NULL, &piece->source.text, &piece->options,
                                       &(Strings){0}, messages);
    if (version)
        performance->player = player_open((PlayerSettings){
            performance->outputs, version, &piece->options, RAT_INVALID, flags & PETRICHOR_LOGGED,
            .waits_for_sounds = flags & PETRICHOR_OFFLINE});
    version_release(version);
    return performance->player;
}

PetrichorPerformance *petrichor_perform(const PetrichorPiece *piece, int rate, unsigned flags,
                                        char **messages) {
    PetrichorPerformance *performance = NEW(PetrichorPerformance, 1);
    LibraryCall call;
    call_begin(&call);
    bool started = start(performance, piece, rate, flags, &call.messages);
    call_end(&call, messages);
    if (started)
        return performance;
    petrichor_performance_free(performance);
    return NULL;
}

void petrichor_performance_free(PetrichorPerformance *performance) {
    if (!performance)
        return;
    if (performance->player)
        player_close(performance->player);
    if (performance->outputs)
        outputs_close(performance->outputs);
    if (performance->stream)
        stream_free(performance->stream);
    free(performance);
}

void petrichor_pull(PetrichorPerformance *performance, float *frames, size_t count) {
    stream_pull(performance->stream, frames, count);
}

bool petrichor_advance(PetrichorPerformance *performance, char **messages) {
    LibraryCall call;
    call_begin(&call);
    bool playing = player_schedule(performance->player) < PLAY_OVER;
    call.messages =
        playing ? player_try_tick(performance->player) : player_take_messages(performance->player);
    call_end(&call, messages);
    return playing;
}

bool petrichor_send(PetrichorPerformance *performance, const char *const *words, const char *text,
                    char **reply) {
    size_t count = 0;
    while (words[count])
        count++;
    Text copy = {0};
    text_add(&copy, text ? text : "");
    LibraryCall call;
    call_begin(&call);
    bool done =
        player_request(performance->player, words, count, text ? &copy : NULL, &call.messages);
    call_end(&call, reply);
    VEC_FREE(copy);
    return done;
}

bool petrichor_verify(PetrichorPerformance *performance) {
    LibraryCall call;
    call_begin(&call);
    bool worked = player_check(performance->player);
    call_end(&call, NULL);
    return worked;
}

char *petrichor_log(PetrichorPerformance *performance) {
    Text log = {0};
    SetEnding ending;
    if (player_read_log(performance->player, false, &log, &ending) && log.count > 0)
        set_log_write_ending(&log, ending);
    else
        VEC_FREE(log);
    return log.items;
}
