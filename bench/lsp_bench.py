"""Times `petrichor lsp` as an editor sees it: from a keystroke to each answer, on two long files.

Every request follows a fresh edit, so nothing is answered from the last one's work.
"""
import statistics
import sys
import time
from typing import Any, Callable

from harness import PROGRAM, ROOT

sys.path.insert(0, str(ROOT))
from tests.support.lsp_client import Client, position  # noqa: E402

ROUNDS = 7
SECTION = """// Section {n}.
#petri part{n}
!timing timed
let lift{n}(x) = x + {n} % 12
ring kick(3, 8) : bd
notes : #48, #55
notes(x) -[ play @1/4 : (lift{n}(x)) ]-> notes(x)
verse : 1
verse -[ sing @4 : "bd ~ sd ~" ]-> chorus -[ shout @2 : "hh*8" ]-> verse
!check AG EF marked(verse)
play voice{n} = part{n}.emits().every(4, fast(2)).mask(part{n}.gate('chorus'))

"""
LAST_LINE = "play last = part0.emits().fast(2) // "


def many_nets(lines: int) -> str:
    return "".join(SECTION.format(n=n) for n in range(lines // SECTION.count("\n"))) + LAST_LINE


def one_net(lines: int) -> str:
    steps = (f"step{n} -[ hit{n} : bd ]-> step{(n + 1) % lines}\n" for n in range(lines))
    return "#petri part0\nstep0 : 1\n" + "".join(steps) + LAST_LINE


def median_milliseconds(client: Client, act: Callable[[], Any]) -> float:
    """Positions are worked out beforehand, since that takes Python longer than the answer does."""
    times = []
    end = position(client.text, len(client.text))
    for _ in range(ROUNDS):
        client.version += 1
        start = time.perf_counter()
        client.notify("textDocument/didChange", {
            "textDocument": {"uri": client.uri, "version": client.version},
            "contentChanges": [{"range": {"start": end, "end": end}, "text": "x"}],
        })
        act()
        times.append(1000 * (time.perf_counter() - start))
        client.ask("codeLens")
        client.unclaimed.clear()
    return statistics.median(times)


def measure(text: str) -> dict[str, float]:
    client = Client(PROGRAM, "lsp")
    client.start()
    client.open(text)
    assert not [each for each in client.diagnostics() if each["severity"] == 1]

    def asker(method: str, word: str, **more: Any) -> Callable[[], None]:
        parameters = {"textDocument": {"uri": client.uri},
                      "position": position(text, text.rindex(word) + 1), **more}

        def ask() -> None:
            assert client.request(f"textDocument/{method}", parameters)
        return ask

    acts: dict[str, Callable[[], Any]] = {
        "diagnostics": client.diagnostics,
        "completion": asker("completion", "fast"),
        "hover": asker("hover", "fast"),
        "definition": asker("definition", "part0"),
        "tokens": asker("semanticTokens/full", "fast"),
        "rename": asker("rename", "part0", newName="intro"),
    }
    results = {name: median_milliseconds(client, act) for name, act in acts.items()}
    client.finish()
    return results


def main() -> None:
    print("Median milliseconds from a keystroke. Target: each within 100 at 5,000 lines.")
    header = True
    for name, make in ("many nets", many_nets), ("one net", one_net):
        for lines in 100, 5000, 11000:
            results = measure(make(lines))
            if header:
                print(f"{'':10}{'lines':>7}" + "".join(f"{each:>13}" for each in results))
            header = False
            print(f"{name:10}{lines:7}" + "".join(f"{each:13.1f}" for each in results.values()))


if __name__ == "__main__":
    main()
