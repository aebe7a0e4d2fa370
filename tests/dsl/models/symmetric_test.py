"""Symmetric nets, against what their terms mean when worked out naively."""
import itertools
import random
import unittest
from collections import Counter

from model_files import ModelCase

DECLARATIONS = """<declaration><structure><declarations>
<variabledecl id="x" name="x"><usersort declaration="C"/></variabledecl>
<variabledecl id="y" name="y"><usersort declaration="C"/></variabledecl>
<variabledecl id="i" name="i"><usersort declaration="R"/></variabledecl>
<namedsort id="P" name="P"><productsort><usersort declaration="C"/><usersort declaration="C"/>
</productsort></namedsort>
<namedsort id="C" name="C"><cyclicenumeration><feconstant id="c0" name="red"/>
<feconstant id="c1" name="green"/><feconstant id="c2" name="blue"/></cyclicenumeration></namedsort>
<namedsort id="R" name="R"><finiteintrange start="3" end="5"/></namedsort>
<partition id="H" name="H"><usersort declaration="C"/>
<partitionelement id="warm" name="warm"><useroperator declaration="c0"/></partitionelement>
<partitionelement id="cool" name="cool"><useroperator declaration="c1"/>
<useroperator declaration="c2"/></partitionelement></partition>
</declarations></structure></declaration>"""
ALL = '<all><usersort declaration="C"/></all>'


def term(name, *operands, attributes=""):
    return f"<{name}{attributes}>" + "".join(f"<subterm>{each}</subterm>"
                                             for each in operands) + f"</{name}>"


def variable(name):
    return f'<variable refvariable="{name}"/>'


def constant(name):
    return f'<useroperator declaration="{name}"/>'


def structure(name, inside):
    return f"<{name}><structure>{inside}</structure></{name}>" if inside else ""


def place(name, sort, marking=""):
    return (f'<place id="{name}">' + structure("type", f'<usersort declaration="{sort}"/>')
            + structure("hlinitialMarking", marking) + "</place>")


def transition(name, takes, gives, guard=""):
    ends = [(end, name, text) for end, text in takes.items()]
    ends += [(name, end, text) for end, text in gives.items()]
    return f'<transition id="{name}">{structure("condition", guard)}</transition>' + "".join(
        f'<arc id="a" source="{source}" target="{target}">{structure("hlinscription", text)}</arc>'
        for source, target, text in ends)


def net(*nodes):
    return ('<pnml><net id="n" type="http://www.pnml.org/version-2009/grammar/symmetricnet">'
            f'<page id="g">{"".join(nodes)}</page>{DECLARATIONS}</net></pnml>')


def random_colour(chance):
    """Gives the term, and a function from a binding to its meaning; so do the next two."""
    kind, name, index = chance.randrange(6), chance.choice("xy"), chance.randrange(3)
    if kind == 0:
        return constant(f"c{index}"), lambda binding: index
    step = {1: 1, 2: -1}.get(kind, 0)
    text = term("successor" if step > 0 else "predecessor",
                variable(name)) if step else variable(name)
    return text, lambda binding: (binding[name] + step) % 3


def random_multiset(chance, sort, depth=2):
    kind = chance.randrange(7) if depth else 6
    if kind < 3:
        (a, first), (b, second) = (random_multiset(chance, sort, depth - 1) for _ in "ab")
        return [(term("add", a, b), lambda binding: first(binding) + second(binding)),
                (term("subtract", a, b), lambda binding: first(binding) - second(binding)),
                (term("numberof", '<numberconstant value="2"/>', a), lambda binding: first(binding)
                 + first(binding))][kind]
    if sort == "P":
        (a, first), (b, second) = (random_multiset(chance, "C", 0) for _ in "ab")
        return term("tuple", a,
                    b), lambda binding: Counter(itertools.product(first(binding), second(binding)))
    if chance.randrange(8) == 0:
        return ALL, lambda binding: Counter(range(3))
    text, colour = random_colour(chance)
    return text, lambda binding: Counter([colour(binding)])


def random_guard(chance):
    name, test = chance.choice([("equality", int.__eq__), ("inequality", int.__ne__),
                                ("lessthan", int.__lt__), ("", None)])
    (a, first), (b, second) = random_colour(chance), random_colour(chance)
    return name and term(name, a, b), lambda binding: not test or test(first(binding),
                                                                       second(binding))


def random_net(chance):
    """Gives the file, and what each binding takes and gives. `fuel` keeps it finite."""
    sorts = {"a": "C", "b": "C", "c": "P"}
    nodes = [place("a", "C", term("add", ALL, ALL)), place("b", "C", ALL),
             place("c", "P", term("tuple", ALL, ALL)), place("fuel", "C", ALL)]
    firings = []
    for name in ("t", "u", "v"):
        sides = [{end: random_multiset(chance, sorts[end])
                  for end in chance.sample("abc", chance.randint(1, 2))} for _ in "io"]
        sides[0]["fuel"] = random_multiset(chance, "C", 0)
        guard, holds = random_guard(chance)
        nodes.append(transition(name, *({end: each[0] for end, each in side.items()}
                                        for side in sides), guard))
        used = [each for each in "xy" if variable(each) in nodes[-1]]
        for values in itertools.product(range(3), repeat=len(used)):
            if holds(binding := dict(zip(used, values))):
                firings.append([Counter({(end, colour): count for end, each in side.items()
                                         for colour, count in each[1](binding).items()})
                                for side in sides])
    return net(*nodes), firings


def naive_size(firings):
    start = Counter([(end, colour) for end in ("a", "a", "b", "fuel") for colour in range(3)])
    start.update(("c", pair) for pair in itertools.product(range(3), repeat=2))
    waiting, seen, edges = [start], {frozenset(start.items())}, 0
    for marking in waiting:
        for taken, given in firings:
            if all(marking[key] >= count for key, count in taken.items()):
                edges += 1
                after = marking - taken + given
                if frozenset(after.items()) not in seen:
                    seen.add(frozenset(after.items()))
                    waiting.append(after)
    return len(seen), edges


class Symmetric(ModelCase):
    def test_random_nets_agree_with_a_naive_unfolding(self):
        edges = 0
        for seed in range(30):
            text, firings = random_net(random.Random(seed))
            with self.subTest(seed):
                self.assertEqual(self.size(text), expected := naive_size(firings))
            edges += expected[1]
        self.assertGreater(edges, 1000)

    def test_partitions(self):
        part = term("partitionelementof", variable("x"), attributes=' refpartition="H"')
        text = net(place("a", "C", constant("cool")), place("b", "H"),
                   transition("t", {"a": variable("x")}, {"b": part}))
        self.assertEqual(self.colours(text), {"a": {"green": 1, "blue": 1}, "b": {"cool": 2}})
        self.assertEqual(self.verdicts(text, "has(a, red)", "EF has(b, cool)"), [False, True])

    def test_the_spellings_of_tapaal_s_exports(self):
        text = net(place("a", "C", ALL), place("rung", "dot"),
                   transition("t", {"a": variable("x")}, {"rung": constant("dot")}))
        text = text.replace("symmetricnet", "ptnet").replace(
            "</declarations>", '<namedsort id="dot" name="dot"><dot/></namedsort></declarations>')
        for name in ("red", "green", "blue"):
            text = text.replace(f'name="{name}"', 'name="C"')
        self.assertEqual(self.size(text), (8, 12))
        self.assertEqual(self.colours(text)["a"], {"c0": 1, "c1": 1, "c2": 1})
        inhibitor = '<arc id="i" source="rung" target="t" type="inhibitor">{}</arc></page>'.format
        self.assertEqual(self.size(text.replace("</page>", inhibitor(""))), (4, 3))
        weight = "<inscription><text>2</text></inscription>"
        self.assertEqual(self.size(text.replace("</page>", inhibitor(weight))), (7, 9))

    def test_ranges(self):
        five = ('<finiteintrangeconstant value="5"><finiteintrange start="3" end="5"/>'
                "</finiteintrangeconstant>")
        text = net(place("a", "R", five),
                   transition("t", {"a": variable("i")}, {"a": term("successor", variable("i"))},
                              term("not", term("lessthan", variable("i"), five))))
        self.assertEqual(self.colours(text), {"a": {"3": 1, "5": 1}})

    def test_refusals(self):
        for words, nodes in {
            "sort is `R`, but `C` is needed": [place("a", "C"),
                                               transition("t", {"a": variable("i")}, {})],
            "<cardinality> is not supported": [place("a", "R", term("cardinality", ALL))],
            "`Q` is not declared": [place("a", "Q")],
            "cannot hold the variable `x`": [place("a", "C", variable("x"))],
            "no <hlinscription>": [place("a", "C"), transition("t", {"a": ""}, {})],
            "text but no <structure>": ['<transition id="t"><condition><text>x</text></condition>'
                                        "</transition>"],
        }.items():
            with self.subTest(words):
                self.assert_refused(net(*nodes), words)


if __name__ == "__main__":
    unittest.main()
