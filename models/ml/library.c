// The standard library: a few operations of the evaluator, and the rest written in ML over them.
#include "models/ml/ml.h"
#include "models/primitives.h"

#define OPERATOR(which, count)                                                                     \
    { .kind = EXPR_OPERATOR, .op = (which), .operand_count = (count) }
#define CALL(which, count)                                                                         \
    { .kind = EXPR_PRIMITIVE, .primitive = &(which), .operand_count = (count) }

// Names that start with CPN' are kept for the tool, so no model declares them.
static const struct {
    const char *name, *type;
    Expr operation;
} operations[] = {
    {"+", "int * int -> int", OPERATOR(OP_ADD, 2)},
    {"-", "int * int -> int", OPERATOR(OP_SUB, 2)},
    {"*", "int * int -> int", OPERATOR(OP_MUL, 2)},
    {"mod", "int * int -> int", OPERATOR(OP_MOD, 2)},
    {"div", "int * int -> int", CALL(integer_divide, 2)},
    {"~", "int -> int", OPERATOR(OP_NEGATE, 1)},
    {"=", "'a * 'a -> bool", OPERATOR(OP_EQUAL, 2)},
    {"<>", "'a * 'a -> bool", OPERATOR(OP_UNEQUAL, 2)},
    {"<", "'a * 'a -> bool", OPERATOR(OP_LESS, 2)},
    {"<=", "'a * 'a -> bool", OPERATOR(OP_AT_MOST, 2)},
    {">", "'a * 'a -> bool", OPERATOR(OP_GREATER, 2)},
    {">=", "'a * 'a -> bool", OPERATOR(OP_AT_LEAST, 2)},
    {"not", "bool -> bool", OPERATOR(OP_NOT, 1)},
    {"::", "'a * 'a list -> 'a list", {.kind = EXPR_CONS, .operand_count = 2}},
    {"^^", "'a list * 'a list -> 'a list", CALL(list_join, 2)},
    {"++", "'a ms * 'a ms -> 'a ms", CALL(list_join, 2)},
    {"`", "int * 'a -> 'a ms", CALL(list_repeat, 2)},
    {"**", "int * 'a ms -> 'a ms", CALL(list_scale, 2)},
    {"cf", "'a * 'a ms -> int", CALL(list_count, 2)},
    {"length", "'a list -> int", CALL(list_length, 1)},
    {"size", "'a ms -> int", CALL(list_length, 1)},
    {"rev", "'a list -> 'a list", CALL(list_reverse, 1)},
    {"List.nth", "'a list * int -> 'a", CALL(list_item, 2)},
    {"List.concat", "'a list list -> 'a list", CALL(list_flatten, 1)},
    {"CPN'slice", "'a list * int * int -> 'a list", CALL(list_slice, 3)},
    {"CPN'without", "'a list * 'a list -> 'a list", CALL(list_without, 2)},
    {"CPN'sort", "'a list -> 'a list", CALL(list_sort, 1)},
    {"CPN'sort_by", "('a * 'a -> bool) * 'a list -> 'a list", CALL(list_sort_by, 2)},
    {"CPN'range", "int -> int list", CALL(list_range, 1)},
    {"CPN'map", "('a -> 'b) * 'a list -> 'b list", CALL(list_map, 2)},
    {"CPN'fold", "('a * 'b -> 'b) * 'b * 'a list -> 'b", CALL(list_fold, 3)},
    {"^", "string * string -> string", CALL(text_join, 2)},
    {"String.size", "string -> int", CALL(text_size, 1)},
    {"substring", "string * int * int -> string", CALL(text_slice, 3)},
    {"CPN'character", "string * int * int -> char", CALL(text_slice, 3)},
    {"CPN'append", "string * char -> string", CALL(text_join, 2)},
    {"Int.toString", "int -> string", CALL(text_of_value, 1)},
    {"Bool.toString", "bool -> string", CALL(text_of_value, 1)},
    {"time", "unit -> int", CALL(clock_read, 1)},
};

static const char *const definitions[] = {
    "fun CPN'compose (f, g) x = f (g x)\n"
    "fun ignore _ = ()\n"
    "fun abs n = if n < 0 then ~n else n\n"
    "fun Int.min (a : int, b) = if a < b then a else b\n"
    "fun Int.max (a : int, b) = if a < b then b else a\n"
    "fun Int.sign n = if n < 0 then ~1 else if n > 0 then 1 else 0\n"
    "fun Int.quot (a, b) = Int.sign a * Int.sign b * (abs a div abs b)\n"
    "fun Int.rem (a, b) = a - b * Int.quot (a, b)\n"
    "fun IntInf.toInt (n : int) = n\n"
    "fun valOf (SOME x) = x | valOf NONE = raise Option\n"
    "fun isSome (SOME _) = true | isSome NONE = false\n"
    "fun getOpt (SOME x, _) = x | getOpt (NONE, x) = x\n",

    "fun null l = length l = 0\n"
    "fun hd l = List.nth (l, 0)\n"
    "fun List.take (l, n) = CPN'slice (l, 0, n)\n"
    "fun List.drop (l, n) = CPN'slice (l, n, length l - n)\n"
    "fun tl l = List.drop (l, 1)\n"
    "fun List.last l = List.nth (l, length l - 1)\n"
    "fun map f l = CPN'map (f, l)\n"
    "fun foldl f z l = CPN'fold (f, z, l)\n"
    "fun foldr f z l = CPN'fold (f, z, rev l)\n"
    "fun List.tabulate (n, f) = map f (CPN'range n)\n"
    "fun List.filter p l = List.concat (map (fn x => if p x then [x] else []) l)\n"
    "fun List.partition p l = (List.filter p l, List.filter (fn x => not (p x)) l)\n"
    "fun List.mapPartial f l = map valOf (List.filter isSome (map f l))\n"
    "fun List.find p l = foldl (fn (x, NONE) => if p x then SOME x else NONE\n"
    "                            | (_, found) => found) NONE l\n"
    "fun List.exists p l = isSome (List.find p l)\n"
    "fun List.all p l = not (List.exists (fn x => not (p x)) l)\n"
    "fun ListPair.zip (a, b) =\n"
    "  List.tabulate (Int.min (length a, length b), fn i => (List.nth (a, i), List.nth (b, i)))\n"
    "fun ListPair.unzip l = (map (fn (a, _) => a) l, map (fn (_, b) => b) l)\n",

    "fun mem l x = cf (x, l) > 0\n"
    "fun ins l x = l ^^ [x]\n"
    "fun ins_new l x = if mem l x then l else l ^^ [x]\n"
    "fun rm x l = CPN'without (l, [x])\n"
    "fun rmall x l = List.filter (fn y => y <> x) l\n"
    "fun remdupl l = foldr (fn (x, kept) => if mem kept x then kept else x :: kept) [] l\n"
    "fun contains a b = List.all (mem a) b\n"
    "fun contains_all a b = null (CPN'without (b, a))\n"
    "fun union a b = a ^^ b\n"
    "fun listsub a b = if contains_all a b then CPN'without (a, b) else raise Subtract\n"
    "fun intersect a b = rev (CPN'without (rev a, CPN'without (a, b)))\n"
    "fun sort less l = CPN'sort_by (less, l)\n",

    "val empty = [] : 'a ms\n"
    "fun list_to_ms l = empty ++ l\n"
    "fun ms_to_list l = l ^^ []\n"
    "fun ms_to_col [x] = x | ms_to_col _ = raise no_singleton\n"
    "fun filter p l = list_to_ms (List.filter p l)\n"
    "fun ext_col f l = list_to_ms (map f l)\n"
    "fun ext_ms f l = list_to_ms (List.concat (map f l))\n"
    "fun CPN'only_if (tests, l) = if mem tests false then empty else l\n"
    "fun CPN'one_if (tests, x) = CPN'only_if (tests, 1`x)\n"
    "fun CPN'minus (a, b) = list_to_ms (listsub a b)\n"
    "fun CPN'equal (a, b) = CPN'sort a = CPN'sort b\n"
    "fun CPN'unequal pair = not (CPN'equal pair)\n"
    "fun CPN'within (a, b) = contains_all b a\n"
    "fun CPN'covers (a, b) = contains_all a b\n"
    "fun CPN'less (a, b) = contains_all b a andalso length a < length b\n"
    "fun CPN'more (a, b) = CPN'less (b, a)\n",

    "fun String.sub (s, i) = CPN'character (s, i, 1)\n"
    "fun str c = CPN'append (\"\", c)\n"
    "fun explode s = List.tabulate (String.size s, fn i => String.sub (s, i))\n"
    "fun concat l = foldr (op ^) \"\" l\n"
    "fun implode l = concat (map str l)\n"
    "fun String.isPrefix a b =\n"
    "  String.size a <= String.size b andalso substring (b, 0, String.size a) = a\n",
};

// Another name, and the one that it stands for.
static const char *const aliases[][2] = {
    {"o", "CPN'compose"},
    {"--", "CPN'minus"},
    {"==", "CPN'equal"},
    {"<><>", "CPN'unequal"},
    {"!=", "CPN'unequal"},
    {"//", "CPN'only_if"},
    {"%", "CPN'one_if"},
    {"<<==", "CPN'within"},
    {">>==", "CPN'covers"},
    {"<<=", "CPN'within"},
    {">>=", "CPN'covers"},
    {"<<", "CPN'less"},
    {">>", "CPN'more"},
    {"Int.abs", "abs"},
    {"IntInf.fromInt", "IntInf.toInt"},
    {"ModelTime.fromInt", "IntInf.toInt"},
    {"IntInf.toString", "Int.toString"},
    {"Bool.not", "not"},
    {"Option.valOf", "valOf"},
    {"Option.isSome", "isSome"},
    {"Option.getOpt", "getOpt"},
    {"List.null", "null"},
    {"List.hd", "hd"},
    {"List.tl", "tl"},
    {"List.length", "length"},
    {"List.rev", "rev"},
    {"List.map", "map"},
    {"List.foldl", "foldl"},
    {"List.foldr", "foldr"},
    {"String.substring", "substring"},
    {"String.str", "str"},
    {"String.explode", "explode"},
    {"String.implode", "implode"},
    {"String.concat", "concat"},
};

static Type *read_signature(Ml *ml, const char *text) {
    MlSymbol *outer = ml->symbols;
    ml->types.level++;
    ml_declare(ml, SYMBOL_TYPE, "'a", type_variable(&ml->types));
    ml_declare(ml, SYMBOL_TYPE, "'b", type_variable(&ml->types));
    MlParser parser = ml_open_text(ml, text, NOWHERE);
    Type *type = ml_written_type(ml, ml_parse_type(&parser));
    ml->types.level--;
    type_generalise(&ml->types, type);
    ml->symbols = outer;
    return type;
}

static void declare_constructor(Ml *ml, const char *name, const char *type, Value value) {
    ml_declare(ml, SYMBOL_CONSTRUCTOR, name, read_signature(ml, type))->value = value;
}

static Value option_variant(Store *store, int64_t index, const char *name) {
    return store_shaped(store, SHAPE_VARIANT,
                        (Value[]){value_int(index), store_string(store, name)}, 2);
}

static Type *declare_type(Ml *ml, const char *name) {
    return ml_declare(ml, SYMBOL_TYPE, name, type_named(&ml->types, name))->type;
}

static void declare_basics(Ml *ml) {
    Store *store = ml->loader->piece->store;
    ml->integer = declare_type(ml, "int");
    ml->string = declare_type(ml, "string");
    ml->character = declare_type(ml, "char");
    ml->boolean = declare_type(ml, "bool");
    ml->unit = ml_declare(ml, SYMBOL_TYPE, "unit", type_new(&ml->types, TYPE_TUPLE, NULL, 0))->type;
    ml_declare(ml, SYMBOL_TYPE, "IntInf.int", ml->integer);
    declare_constructor(ml, "true", "bool", value_bool(true));
    declare_constructor(ml, "false", "bool", value_bool(false));
    declare_constructor(ml, "nil", "'a list", store_shaped(store, SHAPE_LIST, NULL, 0));
    declare_constructor(ml, "NONE", "'a option", option_variant(store, 0, "NONE"));
    declare_constructor(ml, "SOME", "'a -> 'a option", option_variant(store, 1, "SOME"));
}

void ml_start(Ml *ml, ModelLoader *loader) {
    *ml = (Ml){.loader = loader, .types = {.arena = &loader->scratch}};
    declare_basics(ml);
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        ml_declare_operation(ml, operations[i].name, read_signature(ml, operations[i].type),
                             operations[i].operation);
    ml_find(ml, "time", false)->reads_clock = true;
    for (size_t i = 0; i < COUNT_OF(definitions); i++) {
        MlParser parser = ml_open_text(ml, definitions[i], NOWHERE);
        ml_read_declarations(ml, &parser);
    }
    for (size_t i = 0; i < COUNT_OF(aliases); i++) {
        MlSymbol alias = *ml_find(ml, aliases[i][1], false);
        alias.name = aliases[i][0];
        alias.earlier = ml->symbols;
        ml->symbols = arena_copy(&loader->scratch, &alias, 1, sizeof alias);
    }
}
