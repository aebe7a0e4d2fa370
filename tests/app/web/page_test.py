"""The live view in Chromium, with its effects heard at an OSC receiver."""
import json
import os
import sys
import tempfile
import unittest
from urllib.parse import urljoin

from browser import ALT, CHROMIUM, SHIFT, Browser
from player import Player
from program import PIECES, SKIPPED, FolderCase, wait_until

# Nothing fires by itself: `shy` always loses its token to `greedy`.
PADS = """!cps 1
!grid 1/4
!input pad
pad -[ hit : cp ]->
turn : 1
turn -[ greedy pri=2 ]-> turn
turn -[ shy : rim ]-> turn
store : 2
play pads = net.emits()
play tick = s("hh*4").gain(net.signal('store').div(4))
"""


def node(name):
    return (f"[...document.querySelectorAll('.node')].find("
            f"node => node.querySelector('title').textContent === {json.dumps(name)})")


def shape(name):
    return f"{node(name)}.querySelector('.shape')"


def labelled(label):
    return f"document.querySelector('[aria-label=\"{label}\"]')"


class PageTest(FolderCase):
    @classmethod
    def setUpClass(cls):
        profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        cls.addClassCleanup(profile.cleanup)
        cls.browser = Browser(profile.name)
        cls.addClassCleanup(cls.browser.close)
        # A small window is quicker to paint.
        cls.browser.resize(800, 500)

    def start(self, text):
        self.player = Player(self, text, "--web", "--latency", 0.5)
        self.browser.requested.clear()
        self.browser.visit(self.player.page())
        self.browser.wait_for("document.title.startsWith('piece.petri')")
        self.browser.wait_for("Boolean(document.querySelector('#verdict li'))")
        self.addCleanup(self.browser.visit, "about:blank")
        return self.browser

    def tearDown(self):
        self.player.finish()
        self.browser.wait_for("document.body.innerText.match(/has gone|whole address/)")
        self.assertEqual(self.browser.complaints, [])

    def wait_for_tokens(self, place, count):
        self.browser.wait_for(f"{node(place)}.querySelectorAll('.token').length === {count}")

    def wait_for_words(self, words):
        self.browser.wait_for(f"document.body.innerText.includes({json.dumps(words)})")

    def heard(self):
        return {sound for _, sound in self.player.sounds()} - {"hh"}

    def test_it_steers_to_a_place_and_shows_the_route(self):
        browser = self.start("!cps 1\n!timing timed\n!conflict random\nverse : 1\n"
                             "verse -[ stay @1 w=1000000 : hh ]-> verse\n"
                             "verse -[ rise @2 ]-> build -[ roll @1 ]-> drop -[ bang @1 : cp ]->")
        self.wait_for_words("240 bpm")
        browser.click(shape("drop"), ALT)
        wait_until(self, lambda: browser.value("document.querySelectorAll('.ahead').length"))
        self.player.wait_for_sound("cp")

    def test_clicks_are_heard_and_an_edit_is_seen(self):
        browser = self.start(PADS)
        self.wait_for_words("240 bpm")
        self.assertEqual(self.heard(), set())
        browser.click(shape("pad"))
        self.player.wait_for_sound("cp")
        self.assertEqual(self.heard(), {"cp"})
        browser.click(shape("shy"))
        self.player.wait_for_sound("rim")
        browser.click(shape("hit"))
        self.wait_for_words("`hit` cannot fire")
        browser.click(shape("store"), SHIFT)
        self.wait_for_tokens("store", 1)
        self.player.wait_until(lambda: 0.25 in [message.controls.get("gain")
                                                for message in self.player.receiver.heard()])
        browser.wait_for("document.querySelector('.signal').textContent === 'store1'")

        where = f"{shape('turn')}.getAttribute('cx')"
        before = browser.value(where)
        self.player.path.write_text(PADS + "key -[ spend ]-> spent\n")
        browser.wait_for(f"Boolean({node('spent')})")
        self.assertEqual(browser.value(where), before)
        self.wait_for_tokens("store", 1)
        self.assertTrue(browser.value(f"document.activeElement === {node('store')}"))
        self.player.path.write_text("a -[ oops")
        self.wait_for_words("error")
        self.assertEqual([address for address in browser.requested
                          if not address.startswith(self.player.page())], [])

    def test_keys_and_touch_play_it_too(self):
        browser = self.start(PADS)
        browser.value(f"{node('store')}.focus()")
        browser.press("Enter")
        self.wait_for_tokens("store", 3)
        browser.press("Delete")
        self.wait_for_tokens("store", 2)
        browser.press("2", "Digit2")
        browser.wait_for(f"{labelled('mute tick')}.ariaPressed === 'true'")
        browser.tap(labelled("solo pads"))
        self.player.wait_until(lambda: self.player.status()["voices"][0]["soloed"])
        self.assertTrue(self.player.status()["voices"][1]["muted"])
        browser.tap(shape("pad"))
        self.player.wait_for_sound("cp")
        browser.tap(shape("store"), seconds=0.6)
        self.wait_for_tokens("store", 1)
        paper = "getComputedStyle(document.body).backgroundColor"
        before = browser.value(paper)
        browser.press("t")
        self.assertNotEqual(browser.value(paper), before)

    def test_a_long_firing_is_lit_for_as_long_as_it_runs(self):
        browser = self.start("!timing timed\na : 1\na -[ x @9000 ]-> b -[ y @9000 ]-> a\n")
        lit = "[...document.querySelectorAll('.lit title')].map(title => title.textContent)"
        browser.wait_for(f"{lit}.join() === 'x'")
        self.player.request("goto", "b")
        browser.wait_for(f"{lit}.join() === 'y'")

    def test_ready_transitions_are_marked(self):
        browser = self.start(PADS)
        ready = "[...document.querySelectorAll('.can-fire title')].map(title => title.textContent)"
        browser.wait_for(f"{ready}.join() === 'greedy,shy'")
        self.player.request("clear", "turn")
        browser.wait_for(f"{ready}.length === 0")

    @unittest.skipIf(os.environ.get("PETRICHOR_EMULATED"), "an emulated program cannot spawn")
    def test_a_witness_is_stepped_through_and_left(self):
        browser = self.start((PIECES / "philosophers.petri").read_text())
        self.wait_for_words("table: gets stuck")
        self.wait_for_tokens("holding.0", 1)
        browser.press("w")
        self.wait_for_words("0/5 the start")
        self.wait_for_tokens("holding.0", 0)
        for _ in range(4):
            browser.press("]")
        browser.press("[")
        self.wait_for_words("3/5 grab.")
        marked = ("[...document.querySelectorAll('.marked title')]"
                  ".filter(title => title.textContent.startsWith('holding')).length")
        browser.wait_for(f"{marked} === 3")
        browser.press("Escape")
        browser.wait_for(f"{marked} === 5")

    def test_names_stay_text_and_the_secret_is_needed(self):
        markup = '<b id=x>&lt;"'
        browser = self.start(f"'{markup}' : '{markup}'\n'{markup}' + pad -[ 't{markup}' ]->\n")
        browser.wait_for(f"{node(markup)}.textContent.split('{markup}').length === 4")
        self.wait_for_words(f"never fires: t{markup}")
        browser.click(shape(markup))
        self.wait_for_tokens(markup, 2)
        self.assertEqual(browser.value("document.querySelectorAll('#x').length"), 0)
        browser.visit(urljoin(self.player.page(), "/"))
        self.wait_for_words("Open the whole address")


if __name__ == "__main__":
    if not CHROMIUM:
        print("skipped: there is no chromium on PATH")
        sys.exit(SKIPPED)
    unittest.main()
