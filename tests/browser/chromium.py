"""One tab of a headless Chromium with WebGPU on the CPU, driven by the DevTools protocol through
pipes. It sees nothing but the folders that it is given."""

import json
import os
import select
import signal
import subprocess
import tempfile
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Mapping

TIME_LIMIT_SECONDS = 120
SWITCHES = (
    "--headless", "--remote-debugging-pipe", "--no-first-run", "--no-proxy-server",
    "--disable-background-networking", "--disable-dev-shm-usage", "--window-size=1024,1024",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    # SwiftShader is only offered as unsafe. The last switch takes back the experimental features
    # that this would also allow.
    "--enable-unsafe-webgpu", "--enable-unsafe-swiftshader", "--use-webgpu-adapter=swiftshader",
    "--use-angle=swiftshader", "--disable-dawn-features=allow_unsafe_apis",
    "--enable-features=Vulkan", "--use-vulkan=swiftshader",  # for a canvas
    *(["--no-sandbox"] if os.geteuid() == 0 else []),  # it refuses to start as root otherwise
)
# Chromium reads commands from descriptor 3, and answers on 4.
LAUNCHER = 'exec "$@" 3<&0 4>&1 </dev/null >&2'


class BrowserFailed(Exception):
    """Chromium hung or died, or a script threw."""


def serve(folders: Mapping[str, Path]) -> ThreadingHTTPServer:
    """Each folder under its name, on a free local port."""
    class Handler(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            name, _, rest = path.lstrip("/").partition("/")
            if name not in folders:
                return ""
            self.directory = str(folders[name])
            return super().translate_path(f"/{rest}")

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


class Chromium:
    def __init__(self, folders: Mapping[str, Path]) -> None:
        self.server = serve(folders)
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.log = Path(self.profile.name, "log")
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                ["sh", "-c", LAUNCHER, "sh", os.environ.get("CHROMIUM", "chromium"), *SWITCHES,
                 f"--user-data-dir={self.profile.name}", "about:blank"],
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, start_new_session=True)
        self.received, self.last_id, self.session = b"", 0, {}
        try:
            tab = self.ask("Target.createTarget", url="about:blank")
            self.session = self.ask("Target.attachToTarget", flatten=True, **tab)
            self.ask("Page.enable")
        except BrowserFailed:
            self.close()
            raise

    def close(self) -> None:
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()
        self.server.shutdown()
        self.server.server_close()
        self.profile.cleanup()

    def open(self, path: str) -> None:
        self._send("Page.navigate", url=f"http://127.0.0.1:{self.server.server_port}/{path}")
        while self._receive().get("method") != "Page.frameNavigated":
            pass

    def evaluate(self, expression: str) -> Any:
        """Awaits a promise. The value must be one that JSON can hold."""
        answer = self.ask("Runtime.evaluate", expression=expression, awaitPromise=True,
                          returnByValue=True)
        if "exceptionDetails" in answer:
            raise BrowserFailed(answer["result"].get("description", answer["exceptionDetails"]))
        return answer["result"].get("value")

    def ask(self, method: str, **parameters: Any) -> dict[str, Any]:
        self._send(method, **parameters)
        while (message := self._receive()).get("id") != self.last_id:
            if message.get("method") == "Inspector.targetCrashed":
                raise BrowserFailed("the tab crashed")
        if "error" in message:
            raise BrowserFailed(f"{method}: {message['error']['message']}")
        return message["result"]

    def _send(self, method: str, **parameters: Any) -> None:
        self.last_id += 1
        message = {"id": self.last_id, "method": method, "params": parameters, **self.session}
        try:
            self.process.stdin.write(json.dumps(message).encode() + b"\0")
            self.process.stdin.flush()
        except BrokenPipeError:
            raise self._death() from None

    def _receive(self) -> dict[str, Any]:
        while b"\0" not in self.received:
            if not select.select([self.process.stdout], [], [], TIME_LIMIT_SECONDS)[0]:
                raise BrowserFailed("Chromium hung")
            piece = os.read(self.process.stdout.fileno(), 1 << 20)
            if not piece:
                raise self._death()
            self.received += piece
        message, _, self.received = self.received.partition(b"\0")
        return json.loads(message)

    def _death(self) -> BrowserFailed:
        return BrowserFailed(f"Chromium ended: {self.log.read_text(errors='replace')[-500:]}")
