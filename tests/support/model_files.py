"""Writes small models in other tools' formats, and checks them."""
import json
from xml.sax.saxutils import escape, quoteattr

from program import FolderCase, run


def label(name, text):
    return f"<{name}><text>{escape(str(text))}</text></{name}>"


def place(name, colours, marking="", title=None, port=False):
    return (f'<place id="{name}"><text>{title or name}</text>{label("type", colours)}'
            f'{label("initmark", marking)}{"<port/>" * port}</place>')


def arc(transition, end, orientation, text):
    return (f'<arc orientation="{orientation}"><transend idref="{transition}"/>'
            f'<placeend idref="{end}"/>{label("annot", text)}</arc>')


def transition(name, takes=(), gives=(), other=(), **labels):
    """`takes` and `gives` map places to inscriptions; `other` holds (place, orientation, text)."""
    arcs = [(end, "PtoT", text) for end, text in dict(takes).items()]
    arcs += [(end, "TtoP", text) for end, text in dict(gives).items()]
    return (f'<trans id="{name}"><text>{name}</text>'
            + "".join(label(key, text) for key, text in labels.items()) + "</trans>"
            + "".join(arc(name, *each) for each in [*arcs, *other]))


def substitution(name, subpage, **sockets):
    pairs = "".join(f"({port},{socket})" for port, socket in sockets.items())
    return f'<trans id="{name}"><subst subpage="{subpage}" portsock="{pairs}"/></trans>'


def page(name, *nodes):
    return f'<page id="{name}"><pageattr name={quoteattr(name)}/>\n' + "\n".join(nodes) + "</page>"


def cpn(declarations, *nodes, more=""):
    """Each declaration is ML text, or XML if it starts with a bracket."""
    declared = "\n".join(each if each.startswith("<") else f"<ml>{escape(each)}</ml>"
                         for each in declarations)
    return ('<?xml version="1.0" encoding="iso-8859-1"?>\n'
            '<!DOCTYPE workspaceElements PUBLIC "-//CPN//DTD CPNXML 1.0//EN" "absent.dtd">\n'
            f"<workspaceElements><cpnet><globbox>\n{declared}\n</globbox>\n"
            f'{page("Top", *nodes)}{more}</cpnet></workspaceElements>\n')


class ModelCase(FolderCase):
    def save(self, text):
        path = self.folder / ("model.cpn" if "workspaceElements" in text else "model.pnml")
        path.write_text(text, encoding="latin-1" if "iso-8859-1" in text else "utf-8",
                        newline="\r\n")
        return path

    def report(self, text, *options):
        done = run("check", self.save(text), "--json", *options, status=None)
        self.assertIn(done.returncode, (0, 1, 3), done.stderr)
        return json.loads(done.stdout)["nets"][0]

    def size(self, text):
        orders = self.report(text, "--count", "--budget", 100000)["orders"]
        self.assertTrue(orders["complete"])
        return orders["markings"], orders["edges"]

    def colours(self, text):
        """For each place, the most tokens that it ever holds of each colour."""
        return {name: {each["colour"]: each["max"] for each in bounds.get("colours", [])}
                for name, bounds in self.report(text)["orders"]["bounds"].items()}

    def verdicts(self, text, *formulas):
        properties = self.write("model.props", "\n".join(formulas))
        return [each["holds"] for each in self.report(text, "--props", properties)["properties"]]

    def assert_refused(self, text, words, *options):
        done = run("check", self.save(text), *options, status=2)
        self.assertIn(words, done.stderr)
        return done.stderr
