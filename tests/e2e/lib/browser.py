"""Drives a page in headless Chromium, through the DevTools protocol on a pipe."""

import base64
import json
import os
import subprocess
import tempfile

KEY_CODES = {"Tab": 9, "Enter": 13, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36,
             "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
OPTIONS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
           "--disable-background-networking", "--disable-component-update",
           "--remote-debugging-pipe"]


class Browser:
    """An exception in a page, or a breach of its policy, fails the call that notices it."""

    def __enter__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        options = OPTIONS + [f"--user-data-dir={self.profile.name}"]
        options += ["--no-sandbox"] if os.geteuid() == 0 else []
        # Chromium reads from descriptor 3, and writes to 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "-", *options],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.unread, self.last_id, self.session = b"", 0, {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.resize(1280)
        return self

    def __exit__(self, *exception):
        self.process.terminate()
        self.process.wait()
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            more = self.process.stdout.read1()
            assert more, "Chromium has gone"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        assert message.get("method") not in ("Runtime.exceptionThrown", "Log.entryAdded"), message
        assert "error" not in message, message
        return message

    def call(self, method, **params):
        self.last_id += 1
        request = {"id": self.last_id, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while (message := self.receive()).get("id") != self.last_id:
            pass
        return message["result"]

    def value(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True,
                           awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def settle(self):
        self.value("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def open(self, path, fragment=""):
        for url in ("about:blank", f"file://{os.path.abspath(path)}{fragment}"):
            self.call("Page.navigate", url=url)
            self.value("new Promise(done => document.readyState === 'complete' ? done()"
                       " : addEventListener('load', done))")
        self.settle()

    def resize(self, width, height=900):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def of(self, selector, member):
        return self.value(f"document.querySelector({json.dumps(selector)}).{member}")

    def text(self, selector="body"):
        return " ".join(self.of(selector, "innerText").split())

    def texts(self, selector):
        found = f"document.querySelectorAll({json.dumps(selector)})"
        return [" ".join(text.split())
                for text in self.value(f"Array.from({found}, each => each.innerText)")]

    def is_in_view(self, selector):
        box = self.of(selector, "getBoundingClientRect().toJSON()")
        return box["top"] >= 0 and box["bottom"] <= self.value("innerHeight")

    def point(self, selector, share=0.5):
        """Moves the pointer to a share of an element's width, and returns where that is."""
        self.of(selector, "scrollIntoView({block: 'nearest'})")
        box = self.of(selector, "getBoundingClientRect().toJSON()")
        where = {"x": box["x"] + box["width"] * share, "y": box["y"] + box["height"] / 2}
        self.call("Input.dispatchMouseEvent", type="mouseMoved", **where)
        return where

    def click(self, selector, share=0.5, times=1):
        where = self.point(selector, share)
        for count in range(1, times + 1):
            for kind in ("mousePressed", "mouseReleased"):
                self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=count,
                          **where)
            self.settle()

    def press(self, *keys):
        for key in keys:
            for kind in ("rawKeyDown", "keyUp"):
                self.call("Input.dispatchKeyEvent", type=kind, key=key,
                          windowsVirtualKeyCode=KEY_CODES[key])
        self.settle()

    def search(self, text):
        self.of("#search", "focus()")
        self.of("#search", "select()")
        self.call("Input.insertText", text=text)
        self.settle()

    def back(self):
        self.value("new Promise(done => { addEventListener('hashchange', done); history.back(); })")
        self.settle()

    def photograph(self, path):
        height = self.value("document.documentElement.scrollHeight")
        clip = {"x": 0, "y": 0, "width": self.value("innerWidth"), "height": height, "scale": 1}
        picture = self.call("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)
        with open(path, "wb") as file:
            file.write(base64.b64decode(picture["data"]))
