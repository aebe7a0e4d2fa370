// petrichor-link: the Ableton Link peer of `petrichor play --link`. It is a program of its own
// because Link is C++ under the GPL, and uses the network.
//
// Each line of input is a question, ["VERB",NUMBER,TIME], and each is answered with the session's
// state: [OTHERS,PLAYING,BPM,BEAT,TIME]. Times are seconds of CLOCK_MONOTONIC.
//
//   join BPM     must come first, and the network is not touched before it
//   read         changes nothing
//   tempo BPM    from that time
//   start BEAT   at that time; with no others, that is then the beat
//   stop         at that time
//   leave        says goodbye to the others
#include <ableton/Link.hpp>

#include <array>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <memory>
#include <string>

namespace {

using Microseconds = std::chrono::microseconds;

constexpr double BAR = 4;

// One moment by both clocks, since Link's is not the one that the system steers.
struct Moment {
    Microseconds link;
    double seconds;
};

Moment read_clocks() {
    const Microseconds interrupted(20);
    const ableton::Link::Clock clock;
    for (int tries = 1;; tries++) {
        timespec now{};
        const Microseconds before = clock.micros();
        clock_gettime(CLOCK_MONOTONIC, &now);
        if (clock.micros() - before < interrupted || tries == 10)
            return {before,
                    static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9};
    }
}

void change(ableton::Link &link, const std::string &verb, double number, Microseconds time) {
    auto state = link.captureAppSessionState();
    const bool starts = verb == "start";
    if (verb == "tempo")
        state.setTempo(number, time);
    else if (starts != state.isPlaying())
        state.setIsPlaying(starts, time);
    if (starts && link.numPeers() == 0)
        state.requestBeatAtTime(number, time, BAR);
    link.commitAppSessionState(state);
}

void answer(const ableton::Link &link, Moment now) {
    // In this order, so that whoever sees others sees their tempo.
    const size_t others = link.numPeers();
    const auto state = link.captureAppSessionState();
    std::printf("[%zu,%s,%.9f,%.9f,%.9f]\n", others, state.isPlaying() ? "true" : "false",
                state.tempo(), state.beatAtTime(now.link, BAR), now.seconds);
}

} // namespace

int main() {
    // Ctrl-C is for the player, which then fades out in time and tells this to leave.
    std::signal(SIGINT, SIG_IGN);
    std::unique_ptr<ableton::Link> link;
    std::array<char, 16> word{};
    double number = 0, seconds = 0;
    while (std::scanf(" [\"%15[a-z]\",%lf,%lf]", word.data(), &number, &seconds) == 3) {
        const std::string verb = word.data();
        if (verb == "join") {
            link = std::make_unique<ableton::Link>(number);
            link->enableStartStopSync(true);
            link->enable(true);
        }
        if (!link || verb == "leave")
            return 0;
        const Moment now = read_clocks();
        if (verb == "tempo" || verb == "start" || verb == "stop")
            change(*link, verb, number,
                   now.link + Microseconds(std::llround(1e6 * (seconds - now.seconds))));
        answer(*link, now);
        std::fflush(stdout);
    }
    if (link)
        return 0;
    std::fputs("petrichor-link is started by `petrichor play --link`\n", stderr);
    return 2;
}
