"""Holds the timeline and the report on the run to naive_rule.py, on seeded random nets."""
import bisect
import json
import os
import random
import unittest
from collections import defaultdict
from fractions import Fraction

from naive_rule import State, perform, random_net
from program import json_lines, run

SEED = int(os.environ.get("PETRICHOR_SEED", "1"))
CYCLES = 12
# Every time in these nets is a whole number of them.
TICKS = 12


def random_nets(count, conflicts, fed=False):
    dice = random.Random(SEED)
    nets = [random_net(f"n{i}", dice, dice.choice(conflicts), fed) for i in range(count)]
    for net in nets[::3]:
        net.queues = [place for place in net.tokens if place not in net.feeds]
    return nets


def timelines(nets):
    by_net = defaultdict(list)
    for line in json_lines("timeline", "-", "--cycles", CYCLES,
                           input="".join(net.text() for net in nets)):
        by_net[line["net"]].append((Fraction(line["at"]), line["fired"], line["marking"]))
    return by_net


def reports(nets):
    said = run("check", "-", "--json", "--budget", 50, status=None,
               input="".join(net.text() for net in nets))
    return [each["run"] for each in json.loads(said.stdout)["nets"]]


def by_tick(instants, cycles, growing):
    """What fires at each tick, and the marking then of the places that do not grow."""
    times = [each.at * TICKS for each in instants]
    ticks = []
    for tick in range(cycles * TICKS):
        last = instants[bisect.bisect_right(times, tick) - 1]
        ticks.append((sorted(last.fired) if last.at * TICKS == tick else [],
                      {place: n for place, n in last.marking.items() if place not in growing}))
    return ticks


class Rule(unittest.TestCase):
    maxDiff = None

    def compare_timelines(self, nets):
        found = timelines(nets)
        for net in nets:
            with self.subTest(net.text()):
                self.assertEqual(found[net.name],
                                 [each[:3] for each in perform(net, CYCLES) if each.fired])

    def test_timelines(self):
        self.compare_timelines(random_nets(200, ["order", "priority", "round-robin"]))

    def test_timelines_of_fed_nets(self):
        self.compare_timelines(random_nets(60, ["order", "priority", "round-robin"], fed=True))

    def test_each_race_ends_as_some_order_would(self):
        nets = random_nets(30, ["random"])
        found = timelines(nets)
        for net in nets:
            with self.subTest(net.text()):
                seen = {at: (sorted(fired), marking) for at, fired, marking in found[net.name]}
                state, going = State(net), True
                while going and state.now < 4:
                    state.arrive()
                    fired, marking = seen.pop(state.now, ([], state.marking()))
                    fitting = [each for each in state.outcomes()
                               if (sorted(each.fired), each.marking()) == (fired, marking)]
                    self.assertTrue(fitting, f"at {state.now}")
                    if any(each.running != fitting[0].running for each in fitting):
                        break  # a reset arc held tokens, and the timeline does not say how many
                    state = fitting[0]
                    going = state.move_on()
                else:
                    self.assertEqual([at for at in seen if at < 4], [])

    def check_loop(self, net, report):
        lead_in, period = Fraction(report["lead_in"]), Fraction(report["period"])
        cycles = int(2 * lead_in + 4 * period) + CYCLES
        instants = perform(net, cycles)
        ticks = by_tick(instants, cycles, report["grows"])
        start, lap = int(lead_in * TICKS), int(period * TICKS)

        def repeats(begin, distance):
            return ticks[begin:-distance] == ticks[begin + distance:]

        self.assertTrue(repeats(start, lap), "it does not repeat")
        self.assertFalse([shorter for shorter in range(1, lap) if repeats(start, shorter)])
        earlier = [int(each.at * TICKS) for each in instants if each.at < lead_in and each.fired]
        self.assertFalse(earlier and repeats(earlier[-1], lap), "the lead-in could be shorter")
        ever = {name for each in instants for name in each.fired}
        later = {name for each in instants if each.at >= lead_in for name in each.fired}
        self.assertEqual(set(report["starves"]), ever - later)
        return ever

    def compare_reports(self, nets):
        fates = defaultdict(int)
        for net, report in zip(nets, reports(nets), strict=True):
            with self.subTest(net.text() + json.dumps(report)):
                if report["period"]:
                    fates["loops"] += 1
                    ever = self.check_loop(net, report)
                elif report["stuck_at"] and not net.feeds:
                    fates["stuck"] += 1
                    instants = perform(net, Fraction(report["stuck_at"]) + 1)
                    self.assertEqual(str(next(each.at for each in instants if each.idle)),
                                     report["stuck_at"])
                    ever = {name for each in instants for name in each.fired}
                else:
                    fates["unknown"] += report["runs_forever"] is None
                    continue
                self.assertEqual(set(report["never_fires"]),
                                 {each.name for each in net.transitions} - ever)
        self.assertGreater(fates["loops"], len(nets) / 4)
        self.assertLess(fates["unknown"], len(nets) / 20)

    def test_reports(self):
        self.compare_reports(random_nets(150, ["order", "priority", "round-robin"]))

    def test_reports_of_fed_nets(self):
        self.compare_reports(random_nets(50, ["order", "priority", "round-robin"], fed=True))


if __name__ == "__main__":
    unittest.main()
