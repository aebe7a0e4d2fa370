"""The meaning of CPN ML: each expression is an initial marking, whose colour the report shows."""
import unittest

from model_files import ModelCase, cpn, place

DECLARATIONS = [
    "colset INT = int;", "colset BOOL = bool;", "colset TEXT = string;",
    "colset INTS = list INT;", "colset PAIR = product INT * TEXT;",
    "colset ROW = record size : INT * name : TEXT;", "colset SUIT = with club | spade | heart;",
    "colset SHAPE = union Dot + Line : INT + Tag : ROW;", "val top = 3;",
    "colset SEAT = index seat with 1..top;", "colset DIGIT = int with 0..9;",
    "fun even n = n mod 2 = 0;", "colset EVEN = subset DIGIT by even;",
    "colset FEW = subset INT with [7, 5];", "colset ANSWER = bool with (no, yes);",
    "colset SHORT = list BOOL with 0..2;", 'colset WORD = string with "a".."z" and 1..3;',
    "colset CARD = record suit : SUIT * rank : DIGIT;",
    "fun fact 0 = 1 | fact n = n * fact (n - 1)",
    "fun odd' 0 = false | odd' n = even' (n - 1) and even' 0 = true | even' n = odd' (n - 1)",
    "fun add a b = a + b; val (low, high :: _) = (1, [8, 9]) (* a (* nested *) remark *)",
    "fun measure Dot = 0 | measure (Line n) = n | measure (Tag {size, ...}) = size",
    "fun twice (whole as x :: _) = x :: whole | twice nil = nil",
    "val rec down = fn 0 => [] | n => n :: down (n - 1)",
    "fun report () = TextIO.print \"unused\"; val later = 1.5; val fine = 4",
]

MEANINGS = {
    "INT": {
        "1 + 2 * 3 - 4": "3", "10 - 3 - 2": "5", "~7 div 2": "-4", "~7 mod 2": "1",
        "7 mod ~2": "-1", "Int.quot (~7, 2)": "-3", "Int.rem (~7, 2)": "-1", "1`~3": "-3",
        "fact 10": "3628800", "add 1 2": "3", "low + high + fine": "13", "0x1F": "31",
        "let val top = 1 val top = top + 1 fun f x = x * top in f 5 end": "10",
        "let val a = 1 in let val a = 2 and b = a in a * 10 + b end end": "21",
        "let val n = 2 fun a 0 = n | a k = b (k - 1) and b k = a k + 1 in a 3 end": "5",
        "(add 1 o fact) 3": "7", "foldl op- 0 [1, 2, 4]": "3", "foldr op- 0 [1, 2, 5]": "4",
        "foldl (fn (x, sum) => sum * 10 + x) 0 [1, 2, 3]": "123",
        "foldr (fn (x, sum) => sum * 10 + x) 0 [1, 2, 3]": "321",
        "#2 (1, 5, 9)": "5", '#size {name = "x", size = 4}': "4",
        'measure (Tag {name = "", size = 6}) + measure (Line 1) + measure Dot': "7",
        "case [1, 2] of [] => 0 | [_] => 1 | _ :: b :: _ => b": "2",
        "case heart of club => 0 | other => SUIT.ord other": "2",
        "getOpt (List.find even [1, 4, 6], 0)": "4", "cf (2, 3`2 ++ 1`5)": "3",
        "size (2 ** (1`1 ++ 2`2) -- 1`2)": "5", "SEAT.size () + SHORT.size ()": "10",
        "CARD.ord {suit = spade, rank = 3} + 100 * FEW.ord 5": "113", 'String.size "caf\xe9"': "4",
        "size (~2`1 ++ ~1 ** 1`2)": "0", "hd (rev (sort op> (List.tabulate (9000, ~))))": "-8999",
        "ms_to_col (1`8)": "8", 'String.size "a\\tb\\065"': "4",
        "length (List.tabulate (5000, fn i => i))": "5000",
    },
    "BOOL": {
        "CARD.lt ({suit = club, rank = 9}, {suit = spade, rank = 1})": "true",
        "SHAPE.lt (Line 2, Line 1) orelse SHAPE.lt (Line 1, Dot) orelse EVEN.lt (2, 2)": "false",
        "sort INTS.lt [[2], [1, 3], [1]] = [[1], [1, 3], [2]]": "true",
        'SUIT.mkstr spade = "spade"': "true",
        "odd' 7": "true", "false andalso hd [] = 1": "false",
        "true orelse false andalso false": "true",
        '"ab" < "b"': "true", "1`1 ++ 1`2 == 1`2 ++ 1`1": "true", "1`1 <<= 2`1": "true",
        "1`1 = [1]": "true", "1`1 ++ 1`2 != [2, 1]": "false", "SHAPE.of_Line (Line 1)": "true",
        "SHAPE.of_Dot (Line 1)": "false", "[true] % 1 ++ [true, false] // 2`2 == 1`1": "true",
        "2`1 << 2`1": "false", "mem [1, 2] 2": "true", "contains_all [1, 2] [1, 1]": "false",
        'WORD.legal "abc"': "true", 'WORD.legal "abcd" orelse WORD.legal "A"': "false",
        "yes": "true", 'explode "ab" = [#"a", #"b"]': "true", "EVEN.legal 12": "false",
    },
    "TEXT": {
        '"a" ^ Int.toString ~3': "'a~3'", 'substring ("cadence", 1, 3)': "'ade'",
        '"caf\xe9 <&>"': "'caf\xe9 <&>'", 'implode (rev (explode "a\xe9c"))': "'c\xe9a'",
    },
    "INTS": {
        "[]": "[]", "1 :: 2 :: [3] ^^ [4]": "[1, 2, 3, 4]", "twice [1, 2]": "[1, 1, 2]",
        "down 3": "[3, 2, 1]", "map (add 1) [1, 2]": "[2, 3]", "rm 1 [1, 2, 1]": "[2, 1]",
        "sort op< [3, 1, 2]": "[1, 2, 3]", "remdupl [2, 1, 2]": "[1, 2]",
        "intersect [3, 1, 2, 1, 3] [1, 3, 4]": "[3, 1]", "ms_to_list (2 ** [1, 2])": "[1, 1, 2, 2]",
        "sort (fn (a, b) => a div 10 < b div 10) [21, 11, 22, 12, 13]": "[11, 12, 13, 21, 22]",
        "sort (fn (a, b) => a div 10 <= b div 10) [21, 11, 12, 22, 13]": "[13, 11, 12, 22, 21]",
        "sort op< []": "[]", "map FEW.col [0, 1]": "[7, 5]", "hd (1`4 :: [[5]])": "[4]",
        "List.drop ([1, 2, 3], 1)": "[2, 3]", "List.filter even (down 4)": "[4, 2]",
    },
    "PAIR": {'PAIR.set_2 (1, "w") "x"': "(1, 'x')"},
    "ROW": {'{size = 1, name = "x"}': "{name = 'x', size = 1}"},
    "CARD": {"CARD.col 1": "{rank = 1, suit = club}",
             "CARD.set_suit (CARD.col 0) heart": "{rank = 0, suit = heart}"},
    "SHORT": {"SHORT.col 4": "[true, false]"},
    "SEAT": {"SEAT.col 2": "seat(3)"},
}


class Meaning(ModelCase):
    def markings(self, cases):
        places = [place(f"p{i}", *case) for i, case in enumerate(cases)]
        return list(self.colours(cpn(DECLARATIONS, *places)).values())

    def test_expressions(self):
        cases = [(kind, text) for kind in MEANINGS for text in MEANINGS[kind]]
        for (kind, text), found in zip(cases, self.markings(cases), strict=True):
            with self.subTest(text):
                self.assertEqual(found, {MEANINGS[kind][text]: 1})

    def test_types_tell_a_list_from_a_multiset(self):
        cases = {
            ("INTS", "empty"): {}, ("INTS", "2`[]"): {"[]": 2}, ("INT", "[1, 1]"): {"1": 2},
            ("INTS", "if top > 5 then [[1]] else []"): {}, ("INT", "[]"): {},
            ("INTS", "if top > 5 then [1] else []"): {"[]": 1},
            ("EVEN", "EVEN.all () -- 1`0 -- 1`4"): {"2": 1, "6": 1, "8": 1},
            ("PAIR", 'PAIR.mult (2`1 ++ 1`2, 1`"a")'): {"(1, 'a')": 2, "(2, 'a')": 1},
            ("FEW", "FEW.all ()"): {"5": 1, "7": 1},
            ("INT", "1000000000`1 ++ 0`2"): {"1": 1000000000},
            ("INT", " ++ ".join(["1`1"] * 3000)): {"1": 3000},
        }
        self.assertEqual(self.markings(cases), list(cases.values()))

    def test_what_cannot_be_read_is_refused_by_name(self):
        refusals = {
            "discrete (1, 6)": "random functions", "DIGIT.ran ()": "random functions",
            "later": "real numbers", "(report (); 1)": "side effects", "!top": "side effects",
            "let val () = report () in 1 end": "TextIO.print", '"one"': "has the type string",
            "fcat 3": "did you mean `fact`",
            'let fun f s = f (s ^ s) in f "x" end': "string has more than",
            "1 +": "expected an expression", "1 div 0": "zero",
            "hd []": "outside a list", "fact ~1": "call itself for ever", "(* 1": "never closed",
            "1 handle Div => 2": "`handle` is not supported", "case 1 of 2 => 3": "matches 1",
            "1`1 -- 1`2": "Subtract", "INT.all ()": "infinite", "1`1 + 1": "must have the type int",
            "(" * 5000: "nested more than", "1" + " + 1" * 5000: "nested more than",
            "(fn r => #size r) (raise Lost)": "cannot be worked out",
        }
        places = [place(f"p{i}", "INT", text) for i, text in enumerate(refusals)]
        errors = self.assert_refused(cpn(DECLARATIONS, *places), "error")
        self.assertEqual(errors.count(": error: "), len(refusals))
        for words in refusals.values():
            self.assertIn(words, errors)

    def test_what_grows_without_measure_is_refused(self):
        def chain(length, *templates):
            return ["colset S0 = int", "val v0 = 1", "val big = 500000`1",
                    *(each.format(i + 1, i) for i in range(length) for each in templates)]

        nested = "colset S{0} = list S{1}"
        for words, declarations, marked in [
            ("nested more than 100 deep", chain(200, nested), place("p", "S200")),
            ("takes more than", chain(40, nested, "val v{0} = [v{1}, v{1}]"),
             place("p", "S40", "1`v40")),
            ("too large to check", chain(40, "val v{0} = (v{1}, v{1})"), place("p", "S0", "v40")),
            ("constants take more", chain(1000, "val v{0} = map (fn x => cf (x, big)) big"),
             place("p", "S0")),
        ]:
            with self.subTest(words):
                self.assert_refused(cpn(declarations, marked), words)

    def test_a_declaration_that_cannot_be_read_hides_an_earlier_one(self):
        for later in ("val top = 2.5", "fun top x = x handle _ => 1", "datatype t = top | bottom",
                      "local val a = 1 in val top = a end", "val (a, top) = (ref 1, 2)"):
            with self.subTest(later):
                self.assert_refused(cpn(["colset INT = int", "val top = 1", later],
                                        place("p", "INT", "top")), "not supported")


if __name__ == "__main__":
    unittest.main()
