"""Place/transition PNML as editors save it, and `convert` in both directions."""
import json
import unittest
from xml.etree import ElementTree

from model_files import ModelCase, label
from program import PIECES, json_lines, run


def node(kind, identifier, name="", inside=""):
    return f'<{kind} id="{identifier}">{label("name", name) if name else ""}{inside}</{kind}>'


def arc(source, target, inside="", attributes=""):
    return f'<arc id="same" source="{source}" target="{target}"{attributes}>{inside}</arc>'


def net(*parts):
    return f'<?xml version="1.0"?>\n<pnml><net id="n">{"".join(parts)}</net></pnml>'


def drain(*more, marking=label("initialMarking", 3)):
    return net(arc("p", "t"), node("place", "p", inside=marking), node("transition", "t"), *more)


class Reading(ModelCase):
    def test_spellings_of_a_marking(self):
        for text in ("<text> 300 </text>", "<value>300</value>",
                     "<value>Default,300,Red,0</value>"):
            self.assertEqual(self.size(drain(marking=f"<initialMarking>{text}</initialMarking>")),
                             (301, 300))

    def test_spellings_of_an_inhibitor_arc(self):
        block = node("place", "q", inside=label("initialMarking", 1))
        for inside, attributes in [('<type value="inhibitor"/>', ""),
                                   (label("arctype", "inhibitor"), ""),
                                   (label("type", "Inhibition"), ""), ("", ' type="inhibitor"'),
                                   (f'<toolspecific tool="x">{label("type", "inhibitor")}'
                                    "</toolspecific>", "")]:
            self.assertEqual(self.size(drain(block, arc("q", "t", inside, attributes))), (1, 0))

    def test_pages_references_and_repeated_arcs(self):
        inner = ('<page id="g"><page id="h"><referencePlace id="r" ref="p"/>'
                 f'{arc("r", "t")}</page></page>')
        self.assertEqual(self.size(drain(inner)), (2, 1))

    def test_a_subprocess_replaces_its_transition(self):
        steps = [node("place", "p"), node("place", "mid"), node("transition", "a"),
                 node("transition", "b"),
                 arc("p", "a"), arc("a", "mid"), arc("mid", "b")]
        orders = self.report(drain(f'<page id="t"><net>{"".join(steps)}</net></page>'))["orders"]
        self.assertEqual((orders["markings"], list(orders["fairness"])), (10, ["a", "b"]))

    def test_unique_labels_are_names_and_ids_still_serve(self):
        text = drain(node("place", "p1", "order\n sent"), node("place", "p2", "twin"),
                     node("place", "p3", "twin"), node("place", "p4", "p"))
        self.assertEqual(list(self.colours(text)), ["p", "order sent", "p2", "p3", "p4"])
        self.assertEqual(self.verdicts(text, "empty(p1)", "empty('order sent')", "empty(p)"),
                         [True, True, False])

    def test_the_file_s_final_marking_is_used(self):
        ending = ('<finalmarkings><marking><place idref="p"><text>1</text></place></marking>'
                  "</finalmarkings>")
        self.assertEqual(self.verdicts(drain(ending), "EF (final & tokens(p) = 1)"), [True])

    def test_pipe_s_untagged_nodes(self):
        tagged = "<tagged><value>{}</value></tagged>".format
        plain = tagged("false")
        text = drain(node("transition", "u", inside=plain), arc("p", "u", plain),
                     marking=label("initialMarking", 3) + plain)
        self.assertEqual(self.size(text), (4, 6))
        self.assert_refused(drain(marking=tagged("true")), "tagged tokens")

    def test_a_tapn_file_gets_one_message(self):
        text = ('<pnml><net active="true" id="n"><place id="p" initialMarking="1"/>'
                '<transition id="t"/><arc source="p" target="t" type="timed"/></net>'
                '<k-bound bound="3"/></pnml>')
        done = run("check", self.write("net.tapn", text), status=2)
        self.assertEqual(done.stderr.count("error:"), 1)
        self.assertIn("export the net from TAPAAL as PNML", done.stderr)

    def test_refusals(self):
        secret = self.write("outside.txt", "3")
        external = drain(marking="<initialMarking><text>&e;</text></initialMarking>").replace(
            "\n", f'<!DOCTYPE pnml [<!ENTITY e SYSTEM "{secret}">]>')
        for words, text in {
            "empty": " \n", "opens with <svg>": "<svg/>", "well-formed": drain()[:-3],
            "no <net>": "<pnml/>", "no places": net(), "nothing external": external,
            "nested more than": net("<page>" * 2000, "</page>" * 2000),
            "two nodes have the id `p`": drain(node("place", "p")),
            "`gone` is no place": drain(arc("t", "gone")), "joins two places": drain(arc("p", "p")),
            "no place or transition": drain('<referencePlace id="r" ref="r"/>', arc("r", "t")),
            "whole number": drain(marking=label("initialMarking", "1.5")),
            "`Red`": drain(marking=label("initialMarking", "Default,1,Red,2")),
            "type `transport`": drain(arc("p", "t", '<type value="transport"/>')),
            "<delay> in <transition>": drain(node("transition", "u", inside="<delay/>")),
            "priorities": drain(*(node("transition", f"u{n}", inside=label("priority", n))
                                  for n in (1, 2))),
        }.items():
            with self.subTest(words):
                self.assert_refused(text, words)


class Converting(ModelCase):
    RICH = ("!timing timed\n!grid 1/4\n!final 2*b\na : 3\nb : 0 ^2\n"
            "a + &a + ~2*b + *c -[ t @1/2 pri=2 : \"<[bd [sd]]>\" ]-> b + 2*c\n")

    def convert(self, source, name, *options):
        run("convert", source, "-o", self.folder / name, "--force", *options)
        return self.folder / name

    def count(self, path):
        return json.loads(run("check", path, "--count", "--under", "orders",
                              "--json").stdout)["nets"][0]["orders"]

    def test_a_piece_comes_back_as_it_was(self):
        for piece in [*PIECES.glob("*.petri"), self.write("rich.petri", self.RICH)]:
            with self.subTest(piece.name):
                drawn = self.convert(piece, "out.pnml")
                self.assertEqual(self.convert(drawn, "back.petri").read_text().strip(),
                                 piece.read_text().strip())

    def test_the_plain_part_alone_has_the_same_behaviour(self):
        piece = self.write("rich.petri", self.RICH)
        tree = ElementTree.parse(self.convert(piece, "out.pnml"))
        tree.find("{*}net").remove(tree.find("{*}net/{*}toolspecific"))
        tree.write(self.folder / "plain.pnml")
        back = self.convert(self.folder / "plain.pnml", "back.petri")
        self.assertEqual(self.count(back), self.count(piece))
        self.assertIn("!final 2*b", back.read_text())

    def test_definitions_and_colours_are_kept_for_checking(self):
        drawn = self.convert(PIECES / "philosophers.petri", "out.pnml", "-D", "n=3")
        self.assertEqual(self.count(drawn)["markings"], 14)
        counter = self.write("count.petri", "p : #0\np(x) -[ up if x < 4 ]-> p(x + 1)\n")
        self.assertEqual(self.count(self.convert(counter, "count.pnml"))["markings"], 5)
        edited = (self.folder / "count.pnml").read_text().replace("<text>1</text>",
                                                                  "<text>2</text>")
        self.assert_refused(edited, "edited after it was converted")

    def test_an_edited_net_keeps_its_settings(self):
        drawn = self.convert(self.write("rich.petri", self.RICH), "out.pnml")
        drawn.write_text(drawn.read_text().replace("<text>3</text>", "<text>1</text>"))
        edited = self.write("edited.petri", self.RICH.replace("a : 3", "a : 1"))
        events = json_lines("events", self.convert(drawn, "back.petri"), "--cycles", 2)
        self.assertEqual([each["value"] for each in events], [{"s": "bd"}, {"s": "sd"}])
        self.assertEqual(self.count(self.folder / "back.petri"), self.count(edited))

    def test_a_drawn_net_with_odd_names_can_be_played(self):
        names = ["it's <1> & \\", "ring", "7", "größe"]
        drawn = self.save(drain(*(node("place", f"n{i}", name) for i, name in enumerate(names)),
                                label("name", "2 nets")))
        piece = self.convert(drawn, "drawn.petri")
        self.assertEqual(len(json_lines("events", piece, "--cycles", 1)), 3)
        self.assertEqual(list(self.colours(self.convert(piece, "again.pnml").read_text())),
                         ["p", *names])

    def test_a_refusal_leaves_the_output_alone(self):
        kept = self.write("kept.petri", "precious")
        for source in (PIECES / "kit.petri", self.save(drain()[:-3])):
            run("convert", source, "-o", kept, "--force", status=2)
        self.assertEqual(kept.read_text(), "precious")


if __name__ == "__main__":
    unittest.main()
