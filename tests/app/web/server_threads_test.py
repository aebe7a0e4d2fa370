"""What `play --web` serves, and to whom, without a browser."""
import http.client
import json
import os
import socket
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock
from urllib.parse import urlencode, urlsplit
from xml.etree import ElementTree

from osc import Receiver
from picture import Picture
from player import Player, again_after_a_stall
from program import NATIVE_LINUX, PIECES, FolderCase, run

LOOP = "!cps 4\n!grid 1/2\n!input pad\na : 1\na -[ x : bd ]-> b -[ y ]-> a\npad -[ hit : cp ]-> b\n"
SPAWNS = unittest.skipIf(os.environ.get("PETRICHOR_EMULATED"), "an emulated program cannot spawn")


class WebCase(FolderCase):
    def start(self, text, *options):
        self.player = Player(self, text, "--web", "--latency", 0.5, *options)
        self.address = urlsplit(self.player.page())

    def open(self, path, method="GET", headers=None):
        connection = http.client.HTTPConnection(self.address.netloc, timeout=60)
        self.addCleanup(connection.close)
        connection.request(method, path, headers=headers or {})
        response = connection.getresponse()
        self.addCleanup(response.close)
        return response

    def ask(self, path, method="GET", headers=None, **parameters):
        return self.open(f"{self.address.path}{path}?{urlencode(parameters)}", method, headers)

    def drawings(self):
        return json.load(self.ask("drawings"))


class GateTest(WebCase):
    def test_only_the_printed_address_and_its_own_page_get_in(self):
        self.start(LOOP)
        root, port = self.address.path, self.address.port
        self.assertRegex(self.address.geturl(), r"^http://127\.0\.0\.1:\d+/[0-9a-f]{32}/$")
        poke = "command?verb=inject&name=pad"
        for wrong in ("/", root[:-2] + "/", root[:-2] + "x/", root[:-1]):
            for path, method in (("", "GET"), ("drawings", "GET"), ("updates", "GET"),
                                 (poke, "POST")):
                self.assertEqual(self.open(wrong + path, method).status, 403, wrong + path)
        for header in ({"Host": f"other.example:{port}"}, {"Host": f"localhost.example:{port}"},
                       {"Host": "127.0.0.1"}, {"Origin": "http://other.example"},
                       {"Origin": "null"}, {"Origin": f"http://127.0.0.1:{port + 1}"}):
            self.assertEqual(self.open(root + poke, "POST", header).status, 403, header)
        self.assertEqual(self.open(root + poke).status, 404)
        for verb in ("quit", "eval", "set", ""):
            self.assertEqual(self.ask("command", "POST", verb=verb).status, 400)
        self.player.wait_for_sound("bd", times=len(self.player.sounds()) + 2)
        self.assertEqual({sound for _, sound in self.player.sounds()}, {"bd"})
        own = {"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}"}
        self.assertEqual(self.open(root + poke, "POST", own).status, 200)
        self.player.wait_for_sound("cp")
        refusal = self.ask("command", "POST", verb="inject", name="pod").read()
        self.assertIn(b"no place `pod`", refusal)
        self.player.finish()
        self.start(LOOP)
        self.assertNotEqual(self.address.path, root)
        self.player.finish()

    def test_a_port_that_is_taken_is_said_to_be(self):
        with socket.create_server(("127.0.0.1", 0)) as taken:
            port = taken.getsockname()[1]
            done = run("play", "-e", 's("bd")', "--dirt", Receiver(self).address, "--web", port,
                       "--socket", self.folder / "socket", status=2)
        self.assertIn(f"cannot serve the page on port {port}", done.stderr)


class PageTest(WebCase):
    @again_after_a_stall
    def test_readers_that_stall_or_leave_cost_no_note_and_do_not_delay_the_end(self):
        self.start(LOOP + 'play v = net.emits()\nplay busy = s("hh*16").gain(0.5).room(0.1)\n')
        for request in (f"GET {self.address.path}updates HTTP/1.1\r\nHost: {self.address.netloc}"
                        "\r\n\r\n", "GET /", ""):
            stalled = socket.socket()
            self.addCleanup(stalled.close)
            stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            stalled.connect(("127.0.0.1", self.address.port))
            stalled.sendall(request.encode())
        self.ask("updates").close()
        update, kinds = self.ask("updates"), set()
        while kinds != {"status", "event", "firing", "count", "ready"}:
            if (line := update.readline()).startswith(b"data:{"):
                kinds.add(json.loads(line[5:])["type"])
            self.assertTrue(line)
        self.player.wait_for_sound("bd", times=8)
        self.player.finish()
        cycles = [cycle for cycle, sound in self.player.sounds() if sound == "bd"]
        self.assertEqual(cycles, list(range(len(cycles))))

    def test_an_edit_moves_no_node_however_many_pages_ask(self):
        self.start(LOOP)
        before = {node["name"]: node["box"] for node in self.drawings()["nets"][0]["nodes"]}
        self.player.request("eval", text=LOOP + "b -[ z ]-> c\nplay v = s(\"bd\")"
                            ".gain(net.signal('c')).speed(net.signal('c', 'smooth'))\n")
        with ThreadPoolExecutor() as pages:
            self.player.wait_until(lambda: all(pages.map(lambda _: self.drawings()["signals"],
                                                         range(4))))
        drawings = self.drawings()
        after = {node["name"]: node["box"] for node in drawings["nets"][0]["nodes"]}
        self.assertEqual(after, {**before, "z": after["z"], "c": after["c"]})
        self.assertEqual(drawings["signals"], [{"net": "net", "place": "c"}])
        self.player.finish()

    @SPAWNS
    def test_a_witness_comes_with_each_marking_on_the_way(self):
        self.start((PIECES / "philosophers.petri").read_text())
        walk = json.load(self.ask("walk", net="table", question="orders"))
        marking = {f"fork.{seat}": 1 for seat in range(5)}
        self.assertEqual([walk["length"], len(walk["steps"]), walk["isFault"]], [5, 6, True])
        for step in walk["steps"]:
            for firing in step["fired"]:
                seat = firing["transition"].removeprefix("grab.")
                marking[f"holding.{seat}"] = marking.pop(f"fork.{seat}")
            self.assertEqual(step["marking"], marking)
        self.assertEqual(set(marking), {f"holding.{seat}" for seat in range(5)})
        self.assertEqual(self.ask("walk", net="table", question="AG true").status, 404)
        self.player.finish()

    @SPAWNS
    def test_a_check_that_holds_has_no_witness_and_one_that_fails_may_loop(self):
        holds, fails = "AG tokens(a) <= 1", "AF tokens(a) > 1"
        self.start(f"!check {holds}\n!check {fails}\na : 1\na -[ x ]-> b -[ y ]-> a\n")
        self.assertEqual([check["text"] for check in self.drawings()["checks"]], [holds, fails])
        walk = json.load(self.ask("walk", net="net", question=holds))
        self.assertEqual((walk["finding"], walk["steps"]), (f"{holds} holds.", []))
        walk = json.load(self.ask("walk", net="net", question=fails))
        self.assertEqual(walk["loop"], 2)
        self.assertEqual(walk["steps"][-1]["marking"], walk["steps"][-3]["marking"])
        self.player.finish()

    @SPAWNS
    def test_a_witness_is_of_the_piece_as_it_was_overridden(self):
        self.start("let n = 1\nlet w = 1\na : {n}\n{w}*a -[ x ]-> b\n", "-D", "n=6")
        self.assertTrue(self.player.request("set", "w", "2")[0])
        self.player.wait_until(
            lambda: json.load(self.ask("walk", net="net", question="orders"))["length"] == 3)
        self.player.finish()

    def test_readiness_follows_each_firing_and_heeds_guards(self):
        self.start("!cps 1\n!grid 1/8\na : #1\na(v) -[ x ]-> b(v)\nb(v) -[ y ]-> a(v)\n"
                   "b(v) -[ never if v > 1 ]->\n")
        update, marked, seen = self.ask("updates"), (), set()
        while len(seen) < 2:
            line = update.readline()
            self.assertTrue(line)
            item = json.loads(line[5:]) if line.startswith(b"data:{") else {"type": None}
            if item["type"] == "count" and item["count"] == 1:
                marked = max(marked, (item["cycle"], item["place"]))
            if item["type"] == "ready" and marked:
                self.assertEqual(item["ready"], {"a": ["x"], "b": ["y"]}[marked[1]])
                seen.add(marked[1])
        self.player.finish()

    def test_a_large_net_is_folded(self):
        self.start("ring kick(4, 1000) : bd\n")
        [net] = self.drawings()["nets"]
        self.assertIn("too many to draw", net["note"])
        self.assertEqual((len(net["nodes"]), len(net["places"])), (2, 1000))
        self.assertIn("×1000", "".join(ElementTree.fromstring(f"<g>{net['svg']}</g>").itertext()))
        self.player.finish()


@unittest.skipUnless(NATIVE_LINUX, "it puts a library of its own in Graphviz's place")
class LayoutTest(WebCase):
    KNOT = LOOP + "a -[ z pri=-1 ]-> b\n"

    def start_with_graphviz_that(self, does):
        source = self.write("fake.c", "#include <signal.h>\n#include <unistd.h>\n"
                            f"__attribute__((constructor)) void load(void) {{ {does}; }}")
        for version in (6, 7):
            subprocess.run(["cc", "-shared", "-fPIC", source, "-o",
                            self.folder / f"libgvc.so.{version}"], check=True)
        with mock.patch.dict(os.environ, LD_LIBRARY_PATH=str(self.folder)):
            self.start(self.KNOT)

    def assert_rings_and_music(self, trouble):
        drawings = self.drawings()
        self.assertIn(trouble, drawings["trouble"])
        boxes = [node["box"] for node in drawings["nets"][0]["nodes"]]
        self.assertEqual(len({(box["x"], box["y"]) for box in boxes}), 7)
        self.player.wait_for_sound("bd", times=len(self.player.sounds()) + 2)
        self.player.finish()

    def test_the_page_has_the_drawing_that_draw_makes_and_the_player_no_graphviz(self):
        self.start((PIECES / "philosophers.petri").read_text())
        drawings = self.drawings()
        self.assertEqual(drawings["trouble"], "")
        drawn = Picture(self.player.path)
        shifts = [drawn.node(node["name"]).box[0] - node["box"]["x"]
                  for node in drawings["nets"][0]["nodes"]]
        self.assertLess(max(shifts) - min(shifts), 0.5)
        self.assertNotIn("libgvc", Path(f"/proc/{self.player.process.pid}/maps").read_text())
        self.player.finish()

    def test_a_layout_that_crashes(self):
        self.start_with_graphviz_that("raise(SIGKILL)")
        self.assert_rings_and_music("ended without an answer")

    def test_a_layout_that_never_ends(self):
        self.start_with_graphviz_that("for (;;) pause()")
        self.assert_rings_and_music("took more than")


if __name__ == "__main__":
    unittest.main()
