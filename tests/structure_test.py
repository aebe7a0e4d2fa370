"""The source's shape: includes flow one way, and a type's name means one thing."""
import collections
import graphlib
import pathlib
import re
import unittest

ROOT = pathlib.Path(__file__).resolve().parent.parent
LAYERS = [path.parent for path in ROOT.glob('*/CMakeLists.txt')
          if 'add_layer(' in path.read_text()]
SOURCES = {path.relative_to(ROOT): path.read_text()
           for layer in LAYERS for path in layer.rglob('*.[ch]')}

# The circles that there are, each with its reason. Each counts as one module.
RECURSIVE = [f'{folder}/{names}'.replace(' ', f' {folder}/').split() for folder, names in [
    # A colour may be a pattern, and a pattern may read a net.
    ('engine', 'net pattern value'),
    # A node, a function or an expression evaluates its operands, which may be of any kind.
    ('engine/pattern', 'control_list controls functions net_value node nodes numbers pattern'
                       ' readings repeat scan steps'),
    ('engine/value', 'expr functional operators'),
    # An expression may name a net, which is then built; building it works out expressions.
    ('dsl', 'assemble lower'),
    # A state holds its agenda, which reads the state to put the next round in order.
    ('engine/net', 'agenda state'),
    # A message quotes its source, and compiling a source gives messages.
    ('dsl', 'messages source'),
    # An onset's controls are read by the desk and for MIDI, whose changes the sequencer hands on.
    ('audio', 'desk midi schedule voices'),
    # A note holds the settings of its units, and each unit reads the note.
    ('audio/voices', 'active_note amplitude buses modulation note pitch unit'),
    # Each of these is a table and its rows, which include the table's types.
    ('audio/kernels', 'kernel_sets kernels'),
    ('io', 'backends outputs'),
    ('live/outputs', 'backend outputs'),
]]


def module(path, depth, recursive):
    """What holds the file, `depth` folders down. `x.c`, `x.h` and `x/` are one module."""
    name = '/'.join(path.with_suffix('').parts[:depth + 1])
    return next((' + '.join(group) for group in recursive if name in group), name)


def includes(sources):
    for path, text in sources.items():
        for name in re.findall(r'^#include "(.*/.*)"', text, re.M):
            yield path, pathlib.Path(name)


def find_circle(edges):
    graph = collections.defaultdict(set)
    for user, used in edges:
        if user != used:
            graph[used].add(user)
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return ' -> '.join(map(str, error.args[1]))
    return None


def circle_of_modules(sources, recursive=RECURSIVE):
    edges = []
    for user, used in includes(sources):
        pairs = zip(user.with_suffix('').parts, used.with_suffix('').parts)
        depth = next((i for i, (a, b) in enumerate(pairs) if a != b), None)
        if depth is not None:
            edges.append((module(user, depth, recursive), module(used, depth, recursive)))
    return find_circle(edges)


def types_defined_twice(sources):
    definition = re.compile(
        r'^(?:(?:\} |typedef (?!struct \w+ \w+;)[^(\n]*(?:\([^*].*\))?[ *])(\w+)(?:\[.*\])?;'
        r'|typedef [^(\n]*\(\*(\w+)\)|struct (\w+) \{)', re.M)
    files = collections.defaultdict(set)
    for path, text in sources.items():
        for names in definition.findall(text):
            if (name := ''.join(names))[0].isupper() and not name.isupper():
                files[name].add(str(path))
    return [f'{name}: {", ".join(sorted(paths))}'
            for name, paths in sorted(files.items()) if len(paths) > 1]


class Structure(unittest.TestCase):
    maxDiff = None

    def test_no_header_includes_itself_through_others(self):
        self.assertGreater(len(SOURCES), 500)
        self.assertIsNone(find_circle(includes(SOURCES)))

    def test_no_circle_among_the_modules_and_subfolders_of_any_folder(self):
        self.assertIsNone(circle_of_modules(SOURCES))

    def test_every_circle_that_is_excused_still_exists(self):
        for group in RECURSIVE:
            with self.subTest(group):
                others = [other for other in RECURSIVE if other is not group]
                self.assertIsNotNone(circle_of_modules(SOURCES, others))

    def test_no_type_name_is_defined_twice(self):
        self.assertEqual(types_defined_twice(SOURCES), [])

    def test_both_faults_are_seen(self):
        sources = {pathlib.Path('a/x/one.c'): '#include "a/y.h"\ntypedef VEC(int) Row;',
                   pathlib.Path('a/y.c'): '#include "a/x/two.h"\ntypedef struct {\n} Row;'}
        self.assertIn('a/x -> a/y', circle_of_modules(sources))
        self.assertEqual(types_defined_twice(sources), ['Row: a/x/one.c, a/y.c'])


if __name__ == '__main__':
    unittest.main()
