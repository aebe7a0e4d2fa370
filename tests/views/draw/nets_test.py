"""`draw`: what a net's picture shows, how it is laid out, and what it refuses."""
import re
import subprocess
import unittest

from picture import Picture, classes
from program import NATIVE_LINUX, PIECES, PROGRAM, ROOT, FolderCase, json_lines, run

PHILOSOPHERS = PIECES / "philosophers.petri"
LAYOUTS = ["auto", "ring", "force", "layered", "orthogonal"]
EVERY_ARC = """
a : 2 ^5
notes : #60, #64
many : 120
!input pad
3*a + &b + ~2*c + *d -[ t : bd ]-> 4*e
notes(x) + pad -[ up if x < 72 + tokens('many') ]-> notes(x + 2)
many -[ drain ]->
"""
HOSTILE = "</text><script>&amp;\"'\\N]]>"
HOSTILE_MODEL = """<pnml><net id="n" type="http://www.pnml.org/version-2009/grammar/ptnet">
<page id="g"><place id="{0}"/><transition id="t{0}"/><arc id="a" source="{0}" target="t{0}"/>
</page></net></pnml>""".format("".join(f"&#{ord(character)};" for character in HOSTILE))


def wire(link):
    numbers = map(float, re.findall(r"-?[\d.]+", link.find("{*}path").get("d")))
    return [complex(x, y) for x, y in zip(numbers, numbers)]


class Contents(unittest.TestCase):
    def test_tokens_colours_capacities_and_readiness(self):
        picture = Picture("-e", EVERY_ARC)
        self.assertEqual((len(picture.dots("a")), picture.lines("a")), (2, ["a", "max 5"]))
        self.assertEqual(picture.lines("notes"), ["notes", "60, 64"])
        self.assertTrue(all("hue-0" not in classes(dot) for dot in picture.dots("notes")))
        self.assertEqual(picture.lines("many"), ["120", "many"])
        self.assertEqual(picture.names("ready"), ["drain"])
        self.assertEqual(picture.names("open"), ["pad"])
        self.assertEqual(picture.lines("t"), ["t", "bd"])
        self.assertIn("if x < 72", picture.lines("up")[1])
        self.assertLessEqual({"3", "2", "4", "x", "x + 2"},
                             {text.element.text for text in picture.texts})

    def test_each_kind_of_arc_has_its_own_head(self):
        picture = Picture("-e", EVERY_ARC)
        heads = {tuple((part.tag, part.get("class")) for part in picture.links(kind)[0])
                 for kind in ["input", "read", "inhibitor", "reset", "count"]}
        self.assertEqual(len(heads), 5)

    def test_a_moment_agrees_with_the_timeline(self):
        for piece in [PIECES / "five-against-three.petri", ROOT / "examples" / "journey.petri"]:
            for instant in json_lines("timeline", piece, "--cycles", 12)[:8:3]:
                picture = Picture(piece, "--at", instant["at"], "--layout", "ring")
                drawn = {name: len(picture.dots(name)) for name in picture.names("place")}
                self.assertEqual({name: count for name, count in drawn.items() if count},
                                 instant["marking"])

    def test_a_far_moment_shows_the_running_section_with_its_held_token(self):
        picture = Picture(PIECES / "sections.petri", "--at", "1000005")
        self.assertEqual(picture.names("running"), ["play-chorus"])
        self.assertEqual((picture.names("ready"), len(picture.dots("chorus"))), ([], 1))


class Layouts(unittest.TestCase):
    def test_no_label_overlaps_another_in_any_piece(self):
        for piece in sorted([*PIECES.glob("*.petri"), *(ROOT / "examples").glob("*.petri")]):
            has_net = re.search(r"-\[|^ring ", piece.read_text(), re.MULTILINE)
            for kind in [["--roll", "--cycles", 2]] + (
                    [[], ["--states", "--budget", 500]] if has_net else []):
                with self.subTest(piece=piece.name, kind=kind):
                    self.assertEqual(list(Picture(piece, *kind).faults()), [])

    def test_every_layout_is_clear_different_and_repeatable(self):
        pictures = [Picture(PHILOSOPHERS, "--layout", layout) for layout in LAYOUTS]
        for layout, picture in zip(LAYOUTS, pictures):
            with self.subTest(layout):
                self.assertEqual(list(picture.faults()), [])
                self.assertEqual((len(picture.nodes), len(picture.links())), (30, 40))
                self.assertEqual(picture.source, Picture(PHILOSOPHERS, "--layout", layout).source)
                self.assertEqual(list(Picture("-e", EVERY_ARC, "--layout", layout).faults()), [])
        self.assertEqual(len({picture.source for picture in pictures}), 4)

    def test_cycles_are_rings_side_by_side(self):
        picture = Picture(PIECES / "five-against-three.petri")
        rings = [[picture.node(f"{name}{i}{end}").centre for i in range(size)
                  for end in ["", ".go"]] for name, size in [("a", 5), ("b", 3)]]
        for ring in rings:
            radii = [abs(point - sum(ring) / len(ring)) for point in ring]
            self.assertLess(max(radii) - min(radii), 0.5)
        self.assertLess(max(point.real for point in rings[0]),
                        min(point.real for point in rings[1]))

    def test_parts_that_fire_together_stand_in_columns(self):
        picture = Picture(ROOT / "examples" / "counter.petri")
        bits = [[picture.node(f"bit.{i}.{name}").centre for name in ["zero", "set", "one"]]
                for i in range(7)]
        for bit, following in zip(bits, bits[1:]):
            self.assertEqual(len({round(at.real) for at in bit}), 1)
            self.assertEqual([at.imag for at in bit], [at.imag for at in following])
            self.assertLess(bit[0].real, following[0].real)
        # Each of the nine transitions has two arcs within its own bit.
        self.assertEqual(len(picture.links()) - len(picture.links("joining")), 18)

    def test_orthogonal_arcs_are_square_and_miss_other_nodes(self):
        picture = Picture(PHILOSOPHERS, "--layout", "orthogonal")
        first = picture.nodes[0]
        shift = first.centre - complex(*(float(first.element.get(key)) for key in ["cx", "cy"]))
        for link in picture.links():
            corners = [point + shift for point in wire(link)[::3]]
            ends = {link.get("data-from"), link.get("data-to")}
            for a, b in zip(corners, corners[1:]):
                self.assertLess(min(abs(a.real - b.real), abs(a.imag - b.imag)), 0.5)
                for node in picture.nodes:
                    left, top, right, bottom = node.box
                    crosses = (min(a.real, b.real) < right and max(a.real, b.real) > left
                               and min(a.imag, b.imag) < bottom and max(a.imag, b.imag) > top)
                    self.assertFalse(crosses and node.parent.get("data-node") not in ends)

    def test_two_hundred_nodes_are_drawn_one_by_one(self):
        picture = Picture(PHILOSOPHERS, "-D", "n=34")
        self.assertEqual((len(picture.nodes), list(picture.faults())), (204, []))

    def test_a_tangle_is_layered_by_distance_and_too_big_a_one_is_not_squared(self):
        def tangle(size):
            return "\n".join(f"p{i} + p{(7 * i + 3) % size} -[ t{i} ]-> p{(i + 1) % size} + "
                             f"p{(11 * i + 5) % size}" for i in range(size))
        picture = Picture("-e", tangle(40), "--layout", "layered")
        self.assertEqual((len(picture.nodes), list(picture.faults())), (80, []))
        self.assertLess(len({round(node.centre.real) for node in picture.nodes}), 10)
        refusal = run("draw", "-e", tangle(240), "--layout", "orthogonal", "-o", "-", status=2)
        self.assertIn("can route 800 arcs", refusal.stderr)

    def test_an_emit_is_quoted_whole(self):
        picture = Picture("-e", 'p : #1\np(x) -[ t : (n(x).s("bd")) ]->')
        self.assertEqual(picture.lines("t"), ["t", 'n(x).s("bd")'])

    def test_a_huge_net_is_folded_and_says_so(self):
        picture = Picture(PHILOSOPHERS, "-D", "n=2000")
        self.assertEqual(picture.names("place"), ["fork.*", "holding.*", "eating.*"])
        self.assertEqual(picture.lines("fork.*"), ["2000", "fork.*", "×2000"])
        self.assertIn("6000 places and 6000 transitions", picture.words)

    def test_a_net_that_will_not_fold_is_drawn_in_part(self):
        picture = Picture("-e", "c : 1\na -[ t ]-> b -[ u ]-> c -[ v ]-> d -[ w ]-> e",
                          "--limit", 5)
        self.assertEqual(sorted(picture.names("node")), ["b", "c", "d", "u", "v"])
        self.assertIn("the 5 nearest the first marked place", picture.words)


class Files(FolderCase):
    def test_names_and_colours_stay_text(self):
        model = self.write("<b>&.pnml", HOSTILE_MODEL)
        picture = Picture(model)
        self.assertEqual(picture.lines(HOSTILE), [HOSTILE])
        self.assertEqual(picture.root.findtext("{*}title"), "<b>&.pnml")
        self.assertEqual(Picture(model, "--states").root.findall(".//{*}script"), [])
        self.assertEqual(Picture("-e", "p : '<a>&\x1b\uffff'").lines("p")[1], "'<a>&\ufffd\ufffd'")
        dot = run("draw", model, "-o", "-", "--format", "dot").stdout
        self.assertIn(r'''xlabel="</text><script>&amp;amp;\"'\\N]]>"''', dot)

    def test_dot_has_every_node_and_arc(self):
        run("draw", "-e", EVERY_ARC, "-o", self.folder / "net.DOT")
        dot = (self.folder / "net.DOT").read_text()
        self.assertEqual((dot.count("shape="), dot.count(" -> ")), (11, 10))
        self.assertEqual(set(re.findall(r"arrowhead=(\w+)", dot)),
                         {"normal", "dot", "odot", "normalnormal", "none"})

    def test_themes_have_their_colours_written_out(self):
        auto, light, dark = (Picture("-e", "p : 1", "--theme", theme).source
                             for theme in ["auto", "light", "dark"])
        self.assertEqual(["@media" in source for source in (auto, light, dark)],
                         [True, False, False])
        self.assertNotEqual(light, dark)
        self.assertNotRegex(auto, r"var\(|: ;")

    def test_what_cannot_be_drawn_is_refused_and_leaves_no_file(self):
        out = self.folder / "out.svg"
        for arguments, message in [
                ([PHILOSOPHERS], "say where to write"),
                ([PHILOSOPHERS, "-o", self.folder / "out.png"], ".svg or .dot"),
                ([PHILOSOPHERS, "-o", out, "--layout", "round"], "orthogonal"),
                ([PHILOSOPHERS, "-o", out, "--states", "--roll"], "does not go with"),
                ([PHILOSOPHERS, "-o", out, "--cycles", 2], "needs --roll"),
                ([PHILOSOPHERS, "-o", out, "--at", -1], "negative"),
                ([PHILOSOPHERS, "-o", out, "--net", "tabel"], "did you mean `table`"),
                (["-e", '"bd sd"', "-o", out], "no net"),
                (["-e", "p : #1\np(x) -[ t ]-> p(1 / (x - 1))", "-o", out, "--at", 3], "zero")]:
            with self.subTest(message):
                self.assertIn(message, run("draw", *arguments, status=2).stderr)
                self.assertEqual(list(self.folder.iterdir()), [])

    @unittest.skipUnless(NATIVE_LINUX, "needs ldd")
    def test_the_program_is_not_linked_with_what_only_drawing_needs(self):
        needed = subprocess.run(["ldd", PROGRAM], capture_output=True, text=True).stdout
        self.assertIn("libjansson", needed)
        self.assertNotRegex(needed, "libgvc|libcgraph|libmicrohttpd")


unittest.main()
