"""A headless Chromium, driven through its DevTools protocol on a pair of pipes."""
import base64
import json
import os
import select
import shutil
import subprocess
import time

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
ALT, SHIFT = 1, 8
PATIENCE = 60
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-extensions --disable-dev-shm-usage
    --remote-debugging-pipe""".split()


class Browser:
    """One tab. `complaints` gathers the page's exceptions and broken security rules."""

    def __init__(self, folder):
        # Chromium reads on descriptor 3 and writes on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", CHROMIUM, *FLAGS,
             "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
             *(["--no-sandbox"] if os.geteuid() == 0 else []), f"--user-data-dir={folder}",
             "about:blank"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0)
        self.unread, self.calls, self.session = b"", 0, {}
        self.complaints, self.requested = [], []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.resize(1280, 720)

    def close(self):
        self.process.stdin.close()
        try:
            self.process.wait(timeout=20)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        self.process.stdout.close()

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], PATIENCE)[0], "Chromium is silent"
            more = self.process.stdout.read(1 << 20)
            assert more, "Chromium has gone"
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def send(self, method, **parameters):
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")

    def call(self, method, **parameters):
        self.send(method, **parameters)
        while (message := self.receive()).get("id") != self.calls:
            event, details = message.get("method"), message.get("params", {})
            if (event == "Runtime.exceptionThrown"
                    or details.get("entry", {}).get("source") in ("security", "rendering")):
                self.complaints.append(details)
            if event == "Network.requestWillBeSent":
                self.requested.append(details["request"]["url"])
        assert "error" not in message, message
        return message["result"]

    def resize(self, width, height):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def visit(self, address):
        self.call("Page.navigate", url=address)

    def value(self, script):
        """None if the script throws."""
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True,
                           awaitPromise=True)
        return None if "exceptionDetails" in answer else answer["result"].get("value")

    def wait_for(self, script):
        deadline = time.monotonic() + PATIENCE
        while not (value := self.value(script)):
            assert time.monotonic() < deadline, (script, self.complaints,
                                                 self.value("document.body.innerText"))
            time.sleep(0.03)
        return value

    def centre_of(self, element):
        """`element` is a script that gives one. It waits until that has stopped moving."""
        before, box = None, {}
        while box != before:
            self.value("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
            before, box = box, self.wait_for(f"{element}.getBoundingClientRect().toJSON()")
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    def click(self, element, modifiers=0):
        at = self.centre_of(element)
        for stage in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=stage, button="left", clickCount=1,
                      modifiers=modifiers, **at)

    def tap(self, element, seconds=0.05):
        at, now = self.centre_of(element), time.time()
        # Waiting for a busy page between the two would make a long press of any tap.
        self.send("Input.dispatchTouchEvent", type="touchStart", touchPoints=[at],
                  timestamp=now - seconds)
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[], timestamp=now)

    def press(self, key, code="", modifiers=0):
        for stage in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=stage, key=key, code=code, modifiers=modifiers)

    def screenshot(self):
        """As PNG."""
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
