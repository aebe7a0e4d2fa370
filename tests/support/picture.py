"""Reads the SVG that `draw` writes: its texts and shapes, each with the box that it covers."""
import re
import unicodedata
from dataclasses import dataclass
from xml.etree import ElementTree

from program import run

# DejaVu Sans Mono, in units of its size.
ADVANCE, ASCENT, DESCENT = 0.602, 0.76, 0.24


@dataclass
class Item:
    element: ElementTree.Element
    box: tuple  # left, top, right, bottom
    parent: ElementTree.Element

    @property
    def centre(self):
        return complex(self.box[0] + self.box[2], self.box[1] + self.box[3]) / 2

    def overlaps(self, other):
        a, b = self.box, other.box
        return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def classes(element):
    return set(element.get("class", "").split())


def box_of(element):
    def number(name):
        return float(element.get(name))
    if element.tag.endswith("circle"):
        x, y, r = number("cx"), number("cy"), number("r")
        return x - r, y - r, x + r, y + r
    x, y = number("x"), number("y")
    if element.tag.endswith("rect"):
        return x, y, x + number("width"), y + number("height")
    size = number("font-size")
    width = size * ADVANCE * sum(1 + (unicodedata.east_asian_width(character) in "WF")
                                 for character in element.text or "")
    x -= width if "end" in classes(element) else width / 2 if "middle" in classes(element) else 0
    return x, y - ASCENT * size, x + width, y + DESCENT * size


class Picture:
    def __init__(self, *arguments):
        self.source = run("draw", *arguments, "-o", "-").stdout
        self.root = ElementTree.fromstring(self.source)
        self.texts, self.boxes, self.nodes = [], [], []
        self.collect(self.root, 0, 0)
        self.words = " ".join(text.element.text for text in self.texts)

    def collect(self, parent, x, y):
        if shift := re.fullmatch(r"translate\((\S+) (\S+)\)", parent.get("transform", "")):
            x, y = x + float(shift[1]), y + float(shift[2])
        for element in parent:
            if not element.tag.endswith(("text", "rect", "circle")):
                self.collect(element, x, y)
                continue
            left, top, right, bottom = box_of(element)
            item = Item(element, (left + x, top + y, right + x, bottom + y), parent)
            if element.tag.endswith("text"):
                self.texts.append(item)
            elif "node" not in classes(parent):
                self.boxes.append(item)
            elif "shape" in classes(element):
                self.nodes.append(item)

    def node(self, name):
        [found] = [node for node in self.nodes if node.parent.findtext("{*}title") == name]
        return found

    def names(self, style):
        """Of the nodes that have this class."""
        return [node.parent.findtext("{*}title") for node in self.nodes
                if style in classes(node.parent)]

    def links(self, style="link"):
        return [group for group in self.root.findall(".//{*}g") if style in classes(group)]

    def dots(self, name):
        return [dot for dot in self.node(name).parent if "token" in classes(dot)]

    def lines(self, name):
        return [text.text for text in self.node(name).parent.findall("{*}text")]

    def faults(self):
        """Texts and nodes that lie on each other or off the page."""
        left, top, width, height = map(float, self.root.get("viewBox").split())
        items = sorted(self.texts + self.nodes, key=lambda item: item.box[0])
        for index, item in enumerate(items):
            name = item.element.text or item.parent.findtext("{*}title")
            if (item.box[0] < left or item.box[1] < top or item.box[2] > left + width
                    or item.box[3] > top + height):
                yield f"{name} is off the page"
            for other in items[index + 1:]:
                if other.box[0] >= item.box[2]:
                    break
                is_own_label = item.parent is other.parent and "shape" in (
                    classes(item.element) | classes(other.element))
                if item.overlaps(other) and not is_own_label and not self.is_corner(item, other):
                    yield f"{name} overlaps {other.element.text or 'a node'}"

    @staticmethod
    def is_corner(a, b):
        """Whether two circles only share the corners of their boxes."""
        radii = [item.element.get("r") for item in (a, b)]
        return all(radii) and abs(a.centre - b.centre) > sum(map(float, radii))
