// A Link peer built straight on the library, sharing nothing with the player. It takes the lines
// `tempo BPM`, `play 1`, `play 0` and `look 0`, and answers each with the number of others, whether
// they are playing, the tempo, and the phase in the bar at a time by the wall clock.
#include <ableton/Link.hpp>

#include <iomanip>
#include <iostream>
#include <string>

int main(int, char **words) {
    ableton::Link link(std::stod(words[1]));
    link.enableStartStopSync(true);
    link.enable(true);
    std::string verb;
    for (double number = 0; std::cin >> verb >> number;) {
        auto state = link.captureAppSessionState();
        if (verb == "tempo")
            state.setTempo(number, link.clock().micros());
        if (verb == "play")
            state.setIsPlaying(number != 0, link.clock().micros());
        if (verb != "look")
            link.commitAppSessionState(state);
        std::chrono::microseconds now{};
        std::chrono::duration<double> wall{};
        do {
            now = link.clock().micros();
            wall = std::chrono::system_clock::now().time_since_epoch();
        } while (link.clock().micros() - now > std::chrono::microseconds(20));
        std::cout << std::setprecision(17) << link.numPeers() << ' ' << state.isPlaying() << ' '
                  << state.tempo() << ' ' << state.phaseAtTime(now, 4) / 4 << ' ' << wall.count()
                  << std::endl;
    }
}
