"""The firing rule for black tokens, as plainly as it can be put, and random nets to try it on."""
import itertools
import math
from collections import Counter, namedtuple
from dataclasses import dataclass, field
from fractions import Fraction

GRID = Fraction(1, 4)


@dataclass
class Transition:
    name: str
    takes: dict
    gives: dict
    reads: dict
    inhibitors: dict
    resets: list
    priority: int
    duration: Fraction
    overlap: bool

    def text(self, queues):
        def arcs(prefix, weights):
            return [f"{prefix}{weight}*{place}" for place, weight in weights.items()]
        takes = [" + ".join([">" + place] * weight) if place in queues else f"{weight}*{place}"
                 for place, weight in self.takes.items()]
        left = (takes + arcs("&", self.reads) + arcs("~", self.inhibitors) +
                ["*" + place for place in self.resets])
        right = " + ".join(arcs("", self.gives))
        settings = (f"pri={self.priority}" + (f" @{self.duration}" if self.duration else "") +
                    (" overlap" if self.overlap else ""))
        return f"{' + '.join(left)} -[ {self.name} {settings} => black ]-> {right}"


@dataclass
class Net:
    name: str
    timing: str
    conflict: str
    tokens: dict
    capacities: dict
    feeds: dict  # so many tokens a cycle, evenly spaced
    transitions: list = field(default_factory=list)
    queues: list = field(default_factory=list)  # places whose input arcs are front arcs

    def text(self):
        lines = [f"#petri {self.name}", f"!timing {self.timing}", f"!conflict {self.conflict}",
                 f"!grid {GRID}"]
        lines += [f"{place} : {count}" +
                  (f" ^{self.capacities[place]}" if place in self.capacities else "")
                  for place, count in self.tokens.items()]
        lines += [f'feed {place} = "x*{rate}"' for place, rate in self.feeds.items()]
        return "\n".join(lines + [each.text(self.queues) for each in self.transitions]) + "\n"


def random_net(name, dice, conflict, fed=False):
    places = [f"p{i}" for i in range(dice.randint(2, 5))]
    tokens = {place: dice.choice([0, 0, 1, 1, 2, 3, 5]) for place in places}
    tokens[places[0]] *= not fed
    net = Net(name, dice.choice(["step", "event", "timed", "timed"]), conflict, tokens,
              {place: max(tokens[place], 1) + dice.randint(0, 3)
               for place in places if dice.random() < 0.3},
              {places[0]: dice.choice([1, 2, 3])} if fed else {})

    def weights(*counts):
        return {place: dice.choice([1, 1, 1, 2, 3])
                for place in dice.sample(places, dice.choice(counts))}

    for i in range(dice.randint(1, 4 if conflict == "random" else 6)):
        takes = weights(0, 1, 1, 1, 1, 2)
        duration = dice.choice([0, 1, 2, 3, 3, 4, 6, 9]) * Fraction(1, 12)
        net.transitions.append(Transition(
            f"t{i}", takes, weights(0, 1, 1, 1, 2) or weights(0 if takes else 1),
            weights(0, 0, 0, 1), weights(0, 0, 0, 1),
            [place for place in weights(0, 0, 0, 0, 0, 1) if place not in takes],
            dice.randint(0, 2), duration,
            net.timing == "timed" and duration > 0 and dice.random() < 0.3))
        # Fed tokens have a colour, which must stay where it cannot lengthen the period.
        for place in net.feeds:
            net.transitions[-1].gives.pop(place, None)
    return net


Running = namedtuple("Running", "lands held promised")
Instant = namedtuple("Instant", "at fired marking idle")


class State:
    def __init__(self, net):
        self.net = net
        self.now = Fraction(0)
        self.before = None
        self.free = Counter(net.tokens)
        self.running = []
        self.busy_until = {}
        self.turns = []  # least recently fired first
        self.fired = []

    def copy(self):
        twin = State(self.net)
        vars(twin).update({key: value.copy() if hasattr(value, "copy") else value
                           for key, value in vars(self).items()})
        return twin

    def marking(self):
        return dict(sum((each.held for each in self.running), +self.free))

    def load(self, place):
        return self.free[place] + sum(max(each.held[place], each.promised[place])
                                      for each in self.running)

    def orders(self):
        transitions = self.net.transitions
        if self.net.conflict == "random":
            return itertools.permutations(transitions)
        keys = {"order": lambda each: 0,
                "priority": lambda each: -each.priority,
                "round-robin": lambda each: (self.turns.index(each.name)
                                             if each.name in self.turns else -1)}
        return [sorted(transitions, key=keys[self.net.conflict])]

    def attempt(self, transition, start, landing):
        taken = Counter(transition.takes)
        taken.update({place: self.free[place] for place in transition.resets})
        given = Counter(transition.gives)
        if (transition.name in self.busy_until or
                any(start.get(place, 0) < n for place, n in transition.reads.items()) or
                any(start.get(place, 0) >= n for place, n in transition.inhibitors.items()) or
                any(self.free[place] < n for place, n in taken.items()) or
                any(self.free[place] < start.get(place, 0)
                    for place in transition.takes if place in self.net.queues) or
                any(self.load(place) - taken[place] + landing[place] + given[place] > capacity
                    for place, capacity in self.net.capacities.items())):
            return False
        self.free.subtract(taken)
        timed = self.net.timing == "timed"
        if timed and transition.duration:
            self.running.append(Running(self.now + transition.duration, taken, given))
        else:
            landing.update(given)
        if timed:
            spell = transition.duration or GRID
            self.busy_until[transition.name] = self.now + (min(spell, GRID) if transition.overlap
                                                           else spell)
        self.turns = [name for name in self.turns if name != transition.name] + [transition.name]
        self.fired.append(transition.name)
        return True

    def play_round(self, order):
        start, landing, any_fired = self.marking(), Counter(), False
        for transition in order:
            any_fired |= self.attempt(transition, start, landing)
            if any_fired and self.net.timing == "event":
                break
        self.free.update(landing)
        return any_fired

    def arrive(self):
        for each in self.running:
            if each.lands == self.now:
                self.free.update(each.promised)
        self.running = [each for each in self.running if each.lands > self.now]
        self.busy_until = {name: at for name, at in self.busy_until.items() if at > self.now}
        for place, rate in self.net.feeds.items():
            due = math.floor(self.now * rate) - (-1 if self.before is None else
                                                 math.floor(self.before * rate))
            self.free[place] += min(due, self.net.capacities.get(place, math.inf) -
                                    self.load(place))
        self.fired = []

    def outcomes(self):
        """Every state in which this instant's rounds can end."""
        results = {}
        for order in self.orders():
            after = self.copy()
            again = after.play_round(order) and self.net.timing == "timed"
            results[frozenset(after.fired)] = (after, again)
        return [end for after, again in results.values()
                for end in (after.outcomes() if again else [after])]

    def instant(self):
        return Instant(self.now, self.fired, self.marking(),
                       not (self.fired or self.running or self.busy_until))

    def move_on(self):
        """Returns False if nothing more can happen."""
        coming = [each.lands for each in self.running] + list(self.busy_until.values())
        coming += [Fraction(math.floor(self.now * rate) + 1, rate)
                   for rate in self.net.feeds.values()]
        if not (coming or self.fired):
            return False
        self.before = self.now
        self.now = min(coming) if self.net.timing == "timed" else self.now + GRID
        return True


def perform(net, cycles):
    """The instants of a net that has no races."""
    state, instants = State(net), []
    while state.now < cycles:
        state.arrive()
        [state] = state.outcomes()
        instants.append(state.instant())
        if not state.move_on():
            break
    return instants
