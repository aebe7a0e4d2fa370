"""How CPN Tools models fire: bindings, pages, priorities and time."""
import unittest

from model_files import ModelCase, cpn, page, place, substitution, transition
from program import run

BASICS = ["colset INT = int", "colset BOOL = bool", "colset SMALL = int with 1..3",
          "colset INTS = list INT", "colset PAIR = product INT * INT", "colset LATE = int timed",
          "var n, k : INT", "var s : SMALL", "var b : BOOL", "var l : INTS"]


def model(*nodes, more=""):
    return cpn(BASICS, *nodes, more=more)


class Bindings(ModelCase):
    def results(self, colours, marking, takes, gives, **labels):
        return self.colours(model(place("a", colours, marking), place("out", "INT"),
                                  transition("t", {"a": takes}, {"out": gives}, **labels)))["out"]

    def test_patterns_guards_and_code_bind_variables(self):
        self.assertEqual(self.results("INTS", "1`[4, 5] ++ 1`[]", "n :: l", "n + length l"),
                         {"5": 1})
        self.assertEqual(self.results("PAIR", "[(1, 2), (3, 3)]", "(n, n + 1)", "n"), {"1": 1})
        self.assertEqual(self.results("INT", "2", "n", "k", cond="[k = n * n]"), {"4": 1})
        self.assertEqual(self.results("INT", "2", "n", "k",
                                      code="input (n); output (k); action n + 7;"), {"9": 1})
        self.assertEqual(self.results("INT", "[2, 9]", "s", "s"), {"2": 1})
        self.assertEqual(self.results("INT", "[4, 5]", "2 * s", "s"), {"2": 1})

    def test_an_earlier_clause_protects_a_later_one(self):
        self.assertEqual(self.results("INTS", "[[], [3]]", "l", "n", cond="[l <> [], n = hd l]"),
                         {"3": 1})

    def test_summands_share_the_tokens_of_a_place(self):
        self.assertEqual(self.results("INT", "1`1 ++ 2`2", "1`n ++ 1`k", "10 * n + k"),
                         {"12": 1, "21": 1, "22": 1})

    def test_large_multisets(self):
        net = cpn(["colset MANY = int with 1..50000"], place("a", "MANY", "MANY.all ()"),
                  transition("whole", {"a": "rev (MANY.all ()) -- MANY.all () ++ MANY.all ()"}),
                  transition("greedy", {"a": "MANY.all () ++ 1`7"}))
        self.assertEqual(self.size(net), (2, 1))

    def test_each_value_of_a_free_variable_is_an_edge(self):
        self.assertEqual(self.size(model(place("a", "UNIT", "1"), place("out", "INT"), transition(
            "t", {"a": ""}, {"out": "if b then 1`s else empty"}))), (5, 6))

    def test_an_arc_that_may_give_nothing_can_lead_to_a_deadlock(self):
        leaky = model(place("a", "INT", "1"),
                      transition("t", {"a": "n"}, {"a": "if b then 1`n else empty"}))
        run("check", self.save(leaky), "--deadlock", status=1)
        self.assertEqual(self.report(leaky)["p_invariants"], [])

    def test_double_inhibitor_and_reset_arcs(self):
        net = model(place("a", "INT", "[1, 2]"), place("once", "UNIT", "1`()"),
                    place("seen", "INT"),
                    transition("look", gives={"seen": "n"},
                               other=[("a", "BOTHDIR", "n"), ("seen", "Inhibitor", "")]),
                    transition("wipe", {"once": "()"}, other=[("a", "Reset", "")]))
        self.assertEqual(self.size(net), (6, 5))

    def test_has_reads_colours_as_the_model_writes_them(self):
        net = cpn([*BASICS, "colset TEXT = string", "colset ROW = record z : TEXT * a : INTS",
                   "colset BOX = union Full : ROW + Void", "colset SEAT = index seat with 1..2"],
                  place("p", "BOX", 'Full {z = "x", a = [~1, 2]}'), place("q", "SEAT", "seat 2"))
        self.assertEqual(self.verdicts(net, 'has(p, Full({z = "x", a = [~1, 2]}))', "has(p, Void)",
                                       "has(Top.q, seat(2))", "has(q, seat 1)"),
                         [True, False, True, False])
        self.assert_refused(net, "no colour of `SEAT`", "--ctl", "has(q, seat(3))")

    def test_a_name_may_keep_its_spaces(self):
        net = model(place("p", "INT", "1", title="In\n box"))
        self.assertEqual(self.verdicts(net, "marked(In_box)", "marked('In box')",
                                       'marked("Top.In box")'), [True] * 3)

    def test_declarations_saved_only_as_elements(self):
        net = cpn(["<color><id>R</id><int><with><ml>1</ml><ml>1 + 1</ml></with></int></color>",
                   "<color><id>U</id><union><unionfield><id>A</id><type><id>R</id></type>"
                   "</unionfield><unionfield><id>B</id></unionfield></union></color>",
                   "<color><id>S</id><subset><id>U</id>"
                   "<by><ml>fn u => u &lt;&gt; A 1</ml></by></subset></color>"],
                  place("p", "S", "S.all ()"))
        self.assertEqual(self.colours(net)["p"], {"A(2)": 1, "B": 1})


class Pages(ModelCase):
    STAGE = page("Stage", place("in", "INT", "99", port=True), place("out", "INT", port=True),
                 place("busy", "UNIT", "()"),
                 transition("step", {"in": "n", "busy": ""}, {"out": "n + 1"}))
    LINE = [place("a", "INT", "0"), place("b", "INT"), place("c", "INT"),
            substitution("one", "Stage", **{"in": "a", "out": "b"}),
            substitution("two", "Stage", **{"in": "b", "out": "c"})]

    def test_each_use_of_a_page_is_a_copy(self):
        self.assertEqual(self.colours(model(*self.LINE, more=self.STAGE)),
                         {"a": {"0": 1}, "b": {"1": 1}, "c": {"2": 1}, "Stage.busy.1": {},
                          "Stage.busy.2": {}})

    def test_a_fusion_set_is_one_place_across_instances(self):
        fusion = '<fusion id="f"><fusion_elm idref="busy"/></fusion>'
        self.assertEqual(self.colours(model(*self.LINE, more=self.STAGE + fusion)),
                         {"a": {"0": 1}, "b": {"1": 1}, "c": {}, "busy": {}})

    def test_a_page_inside_itself_is_refused(self):
        self.assert_refused(model(substitution("s", "Loop"),
                                  more=page("Loop", substitution("again", "Loop"))),
                            "contain itself")


class Precedence(ModelCase):
    def test_a_priority_shuts_out_unconnected_transitions(self):
        net = model(place("a", "UNIT", "2"), place("b", "UNIT", "1"),
                    transition("urgent", {"a": ""}, priority="100"), transition("idle", {"b": ""}))
        self.assertEqual(self.size(net), (4, 3))
        self.assertEqual(self.verdicts(net, "EF (marked(a) & empty(b))", "enabled(idle)"),
                         [False, False])

    def test_time_is_explored_up_to_a_shift(self):
        net = model(place("a", "LATE", "1"), place("b", "LATE", "1"),
                    transition("two", {"a": "n"}, {"a": "n @+ 1"}, time="@+1"),
                    transition("three", other=[("b", "BOTHDIR", "n")], time="@+ 1 + 2"))
        # The waits left are (0, 0), (2, 0), (0, 3), (2, 3), (2, 1), (1, 3) and (2, 2).
        self.assertEqual(self.size(net), (7, 9))
        self.assertEqual(self.verdicts(net, "AG has(a, 1)"), [True])

    def test_a_witness_lets_time_pass(self):
        net = model(place("a", "LATE", "1`1@5"), place("b", "LATE"),
                    transition("wait", {"a": "n"}, {"b": "n + 1"}, time="@+2"),
                    transition("end", {"b": "n"}))
        self.assertRegex(run("check", self.save(net), "--deadlock", status=1).stdout,
                         r"wait \(n = 1\).*\n.*end \(n = 2\)")

    def test_time_comes_before_priority(self):
        net = model(place("a", "LATE", "1`1@5 +++ 1`2@3"), place("log", "INTS", "[]"),
                    *(transition(f"t{n}", {"a": str(n), "log": "l"}, {"log": f"l ^^ [{n}]"},
                                 priority=n) for n in (1, 2)))
        self.assertEqual(self.colours(net)["log"], {"[]": 1, "[2]": 1, "[2, 1]": 1})

    def test_a_last_delay_is_the_whole_arc_s(self):
        for text, times in {"if b then 1`1 else 1`2 @+ 4": {"14": 1, "24": 1},
                            "if b then 1`1 @+ 3 else 1`2 @+ 4": {"13": 1, "24": 1}}.items():
            net = cpn([*BASICS, "fun now () = IntInf.toInt (time ())"],
                      place("go", "UNIT", "1"), place("a", "LATE"), place("log", "INT"),
                      transition("send", {"go": ""}, {"a": text}),
                      transition("note", {"a": "n"}, {"log": "10 * n + now ()"}))
            self.assertEqual(self.colours(net)["log"], times)


class Refusals(ModelCase):
    def test_a_model_has_no_run(self):
        model = self.save(cpn([], place("p", "UNIT", "1`()"),
                              transition("t", {"p": "()"}, {"p": "()"})))
        for words in (["check", "--under", "played"], ["check", "--ctl", "played: EF dead"],
                      ["timeline"], ["events"],
                      ["draw", "--states", "--under", "played", "-o", self.folder / "out.svg"],
                      ["render", "--trace", "--under", "played", "-o", self.folder / "out.wav"]):
            with self.subTest(words):
                self.assertIn("but no run", run(words[0], model, *words[1:], status=2).stderr)

    def test_a_port_of_a_refused_colour_set_is_still_a_port(self):
        text = cpn(["colset LEVEL = real;"], place("socket", "LEVEL"),
                   substitution("s", "Low", port="socket"),
                   more=page("Low", place("port", "LEVEL", port=True)))
        self.assertEqual(self.assert_refused(text, "real numbers").count("error:"), 1)

    def test_the_construct_is_named(self):
        a = place("a", "INT", "1")
        for words, nodes in {
            "free variable, `k`, over the colour set `INT`": [a, transition("t", {"a": "n"},
                                                                            {"a": "k"})],
            "channels": [a, transition("t", {"a": "n"}, channel="c.!n")],
            "side effects": [a, transition("t", {"a": "n"}, code="action print (n)")],
            "real time": [a, transition("t", {"a": "n"}, time="@+0.5")],
            "ahead of its time": [place("a", "LATE"), transition("t", {"a": "n @+ 1"})],
            "is not timed": [a, transition("t", gives={"a": "1 @+ 1"})],
            "no inscription": [a, transition("t", {"a": ""})],
            "outside the colour set `SMALL`": [place("a", "SMALL", "4")],
        }.items():
            with self.subTest(words):
                self.assert_refused(model(*nodes), words)

    def test_a_token_outside_its_colour_set_gives_no_verdict(self):
        net = model(place("a", "SMALL", "1"), transition("t", {"a": "s"}, {"a": "s + 1"}))
        done = run("check", self.save(net), "--deadlock", status=None)
        self.assertIn(done.returncode, (2, 3))
        self.assertIn("would put 4 on `a`", done.stdout + done.stderr)

    def test_the_place_is_given_through_escapes_and_line_ends(self):
        text = model(place("a", "BOOL", '"\xe9" < "b" andalso\n  1 < wrong'))
        line = text[:text.index("wrong")].count("\n") + 1
        self.assert_refused(text, f"model.cpn:{line}:10: error: `wrong`")


if __name__ == "__main__":
    unittest.main()
