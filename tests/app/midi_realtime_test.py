"""`play` with MIDI in and out, through a JACK server of the test's own and JACK's own monitor."""
import signal
import subprocess
import unittest

from jack import QUIET, Jack, stop
from osc import Receiver
from player import Player
from program import PROGRAM, FolderCase, wait_until

NOTE_ON, PULSE, START, STOP = 0x90, 0xF8, 0xFA, 0xFC
SILENT = "!cps 2\n!quantize 0\nplay drone = silence"


def drone(key, seconds=1000):
    return f'!cps 2\n!quantize 0\nplay drone = midinote({key}).s("midi").sustain({seconds})'


class OutputTest(FolderCase):
    def start(self, *options):
        """Plays silence, and returns once the monitor hears the clock."""
        jack = Jack(self)
        self.dump = self.folder / "dump.txt"
        with self.dump.open("w") as dump:
            monitor = jack.start("jack_midi_dump", stdout=dump, stderr=subprocess.DEVNULL)
        # On any other signal it leaves without a word, and the server hangs waiting for it.
        self.addCleanup(stop, monitor, signal.SIGINT)
        # Its port is listed a moment before it will take a connection, so try one first.
        probe = jack.start("jack_midiseq", "probe", 10**9, 10**8, 1, 1, **QUIET)
        wait_until(self, lambda: jack.start("jack_connect", "probe:out", "midi-monitor:input",
                                            **QUIET).wait() == 0)
        stop(probe, signal.SIGINT)
        self.player = Player(self, SILENT, "--midi", "jack:midi-monitor", "--midi-clock", *options,
                             jack=jack)
        self.player.wait_until(self.heard)

    def heard(self):
        """Each message's status and first number."""
        lines = self.dump.read_text().split("\n")[:-1]
        return [[int(word, 16) for word in line.split(":")[1].split()[:2]] for line in lines]

    def keys_down(self):
        last = {message[1]: message[0] for message in self.heard() if message[0] < PULSE}
        return {key for key, status in last.items() if status == NOTE_ON}

    def wait_for_keys(self, *keys):
        self.player.wait_until(lambda: self.keys_down() == set(keys))

    def edit(self, text):
        self.assertTrue(self.player.request("eval", text=text)[0])

    def wait_for_exit_and_stop(self):
        self.assertEqual(self.player.process.wait(timeout=60), 0, self.player.said.read_text())
        wait_until(self, lambda: self.heard()[-1] == [STOP])

    def test_no_note_hangs_on_an_edit_a_hush_or_quitting(self):
        self.start()
        self.edit(drone(60, seconds=1))
        self.wait_for_keys(60)
        self.edit(drone(62))
        self.wait_for_keys(62)
        self.player.request("hush")
        self.wait_for_keys()
        self.edit(drone(64))
        self.wait_for_keys(64)
        self.player.request("quit")
        self.wait_for_exit_and_stop()
        self.assertEqual(self.keys_down(), set())

    def test_no_note_hangs_on_a_signal(self):
        self.start()
        self.edit(drone(60))
        self.wait_for_keys(60)
        self.player.process.send_signal(signal.SIGTERM)
        self.wait_for_exit_and_stop()
        self.assertEqual(self.keys_down(), set())

    def test_voices_choose_their_ports_and_a_bend_ends_with_the_set(self):
        self.start("--midi", "jack:")
        self.edit('!cps 2\nplay a = midinote(60).midiport(\'MONITOR\').midibend(1).sustain(99)\n'
                  'play b = midinote(62).midiport(\'1\').sustain(99)\n'
                  'play c = midinote(64).midiport(\'minilogue\').sustain(99)\n'
                  'play d = midinote(65).progNum(7).sustain(99)')
        self.wait_for_messages([NOTE_ON, 60], [0xE0, 127], [0xC0, 7], [NOTE_ON, 65])
        self.assertEqual(self.player.finish().count("no MIDI port is 'minilogue'"), 1)
        self.wait_for_exit_and_stop()
        self.assertEqual({message[1] for message in self.heard() if message[0] == NOTE_ON},
                         {60, 65})
        self.assertEqual([message for message in self.heard() if message[0] == 0xE0][-1], [0xE0, 0])

    def wait_for_messages(self, *messages):
        self.player.wait_until(lambda: all(message in self.heard() for message in messages))

    def pulses_before_notes(self):
        """For each note that a running follower hears, how many pulses it has counted."""
        count = None
        for status, *_ in self.heard():
            if status in (START, STOP):
                count = 0 if status == START else None
            elif count is not None and status == PULSE:
                count += 1
            elif count is not None and status == NOTE_ON:
                yield count

    def test_a_follower_keeps_the_bar_through_knobs_a_pause_and_a_seek(self):
        def assert_in_step():
            """By either of two more notes, since a device that slips can swap one with a pulse."""
            wanted = len(list(self.pulses_before_notes())) + 2
            self.player.wait_until(lambda: len(list(self.pulses_before_notes())) >= wanted)
            self.assertIn(1, [count % 96 for count in self.pulses_before_notes()][-2:])

        self.start()
        # Midway between the cycle's first two pulses.
        self.edit('!cps 2\n!quantize 0\nplay beat = s("midi").late(1/192).legato(0.1)')
        self.player.request("seek", "100.9")
        assert_in_step()
        for words in [*(["knob", 1, turn % 2] for turn in range(40)), ["pause"], ["resume"],
                      ["bpm", 400]]:
            self.assertTrue(self.player.request(*words)[0], words)
        assert_in_step()
        self.player.request("seek", "7/3")
        assert_in_step()
        self.player.finish()


class InputTest(FolderCase):
    def test_keys_poke_input_places_and_knobs_are_signals(self):
        jack = Jack(self)
        player = Player(self, "!cps 2\n!input low\n!input high\nlow(k) -[ a : (k) ]->\n"
                        "high(k) -[ b : (k + 12) ]->\nplay v = net.emits().s(\"sine\").pan(cc(74))",
                        "--midi-in", "jack:", jack=jack)
        # A second player is the keyboard.
        jack.start(PROGRAM, "play", "--midi", "jack:petrichor-in", "--cps", 4, "--dirt",
                   Receiver(self).address, "--socket", self.folder / "keyboard", "-e",
                   'stack(midinote("48 67").midichan("0 1"), ccv(127).ccn(74))',
                   stdin=subprocess.DEVNULL, **QUIET)

        def played():
            return {(message.controls["note"], message.controls["pan"])
                    for message in player.receiver.heard()}
        player.wait_until(lambda: {(-12, 1), (19, 1)} <= played())
        self.assertEqual({note for note, _ in played()}, {-12, 19})
        player.finish()

    def test_a_piece_routes_velocity_releases_and_a_knob(self):
        jack = Jack(self)
        player = Player(self, "!cps 2\nlet side = 0\n!midi keys -> down(key, velocity)\n"
                        "!midi releases -> up\n!midi knob 7 -> let side from 0 to 0.5\n"
                        "down(k, v) -[ a : (k + 127 * v) ]->\nup(k) -[ b : (k - 1) ]->\n"
                        'play v = net.emits().s("sine").pan(side)', "--midi-in", "jack:", jack=jack)
        jack.start(PROGRAM, "play", "--midi", "jack:petrichor-in", "--cps", 2, "--dirt",
                   Receiver(self).address, "--socket", self.folder / "keyboard", "-e",
                   'stack(midinote(48).s("midi").velocity(20/127), ccv(127).ccn(7))',
                   stdin=subprocess.DEVNULL, **QUIET)
        player.wait_until(lambda: {(8, 0.5), (-13, 0.5)} <= {
            (message.controls["note"], message.controls["pan"])
            for message in player.receiver.heard()})
        player.finish()


if __name__ == "__main__":
    unittest.main()
