"""Headless Chromium without a network, driven over a pipe by the DevTools protocol."""

import base64
import json
import os
import pathlib
import select
import shutil
import subprocess
import tempfile
from typing import Any

ANSWER_SECONDS = 120
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--hide-scrollbars",
         "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe"]
COMPLAINTS = {"Log.entryAdded", "Runtime.consoleAPICalled", "Runtime.exceptionThrown",
              "Page.javascriptDialogOpening"}


class Browser:
    """One tab. It runs the program in $CHROMIUM, or else `chromium` on PATH."""

    def __init__(self) -> None:
        program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
        if program is None:
            raise FileNotFoundError("no chromium on PATH; run jobs/install-packages.sh test, or set CHROMIUM")
        self._profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # Chromium cannot start its sandbox as root.
        flags = [*FLAGS, f"--user-data-dir={self._profile.name}", *["--no-sandbox"] * (os.geteuid() == 0)]
        self._log = pathlib.Path(self._profile.name, "stderr")
        with self._log.open("wb") as log:
            # It reads commands from descriptor 3, and answers on 4.
            self._process = subprocess.Popen(
                ["sh", "-c", 'exec "$@" 3<&0 4>&1 0</dev/null 1>&2', "sh", program, *flags, "about:blank"],
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log)
        assert self._process.stdin and self._process.stdout
        self._commands, self._answers = self._process.stdin, self._process.stdout
        self._unread = b""
        self._sent = 0
        self._events: list[Any] = []
        self._session: dict[str, str] = {}
        tab = self._call("Target.createTarget", url="about:blank")
        self._session = self._call("Target.attachToTarget", **tab, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self._call(f"{domain}.enable")
        self._call("Network.emulateNetworkConditions", offline=True, latency=0, downloadThroughput=-1,
                   uploadThroughput=-1)

    def close(self) -> None:
        self._commands.close()  # Which tells Chromium to end.
        try:
            self._process.wait(ANSWER_SECONDS)
        finally:
            self._process.kill()
            self._answers.close()
            self._profile.cleanup()

    def open(self, page: pathlib.Path, width: int = 1200) -> None:
        self.resize(width)
        self._events.clear()
        self._call("Page.navigate", url=page.as_uri())
        while not any(event["method"] == "Page.loadEventFired" for event in self._events):
            self._receive()
        self.evaluate("0")

    def resize(self, width: int) -> None:
        self._call("Emulation.setDeviceMetricsOverride", width=width, height=800, deviceScaleFactor=1,
                   mobile=False)

    def complaints(self) -> list[Any]:
        """All that the console has shown since the page was opened, of any severity."""
        return [event["params"] for event in self._events if event["method"] in COMPLAINTS]

    def requests(self) -> list[str]:
        """The addresses that the page has asked for, its own included."""
        return [event["params"]["request"]["url"] for event in self._events
                if event["method"] == "Network.requestWillBeSent"]

    def evaluate(self, expression: str) -> Any:
        answer = self._call("Runtime.evaluate", expression=expression, returnByValue=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(answer["result"]["description"])
        return answer["result"].get("value")

    def texts(self, selector: str) -> list[str]:
        return list(self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(element => element.textContent)"))

    def screenshot(self) -> bytes:
        """The whole page, as PNG."""
        size = self._call("Page.getLayoutMetrics")["cssContentSize"]
        picture = self._call("Page.captureScreenshot", captureBeyondViewport=True, clip={**size, "scale": 1})
        return base64.b64decode(picture["data"])

    def _call(self, method: str, **params: Any) -> Any:
        self._sent += 1
        command = {"id": self._sent, "method": method, "params": params, **self._session}
        self._commands.write(json.dumps(command).encode() + b"\0")
        self._commands.flush()
        while (message := self._receive()).get("id") != self._sent:
            pass
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def _receive(self) -> Any:
        while b"\0" not in self._unread:
            ready = select.select([self._answers], [], [], ANSWER_SECONDS)[0]
            piece = os.read(self._answers.fileno(), 1 << 20) if ready else b""
            if not piece:
                raise RuntimeError("Chromium does not answer:\n" + self._log.read_text(errors="replace"))
            self._unread += piece
        text, self._unread = self._unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self._events.append(message)
        return message
