"""A small MCP client for a server on stdio. The cases and the benchmarks share it."""
import itertools
import json
import os
import select
import subprocess
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("KERF_BUILD", PROJECT / "build/release"))
KERF = BUILD / "bin/kerf"
PLUGINS = BUILD / "lib/kerf/plugins"
MODERN_META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}
HINT_MARK = "⚠️ "


@dataclass
class Reply:
    """The result of a tool call."""
    failed: bool
    blocks: list

    @property
    def text(self):
        return "\n".join(block["text"] for block in self.blocks if block["type"] == "text")

    @property
    def body(self):
        """The text without its hints."""
        return self.text.split("\n\n" + HINT_MARK)[0]

    @property
    def hints(self):
        return [line[len(HINT_MARK):] for line in self.text.split("\n") if line.startswith(HINT_MARK)]


class Client:
    """Starts `command` and talks to it from one thread. With `era=None` there is no handshake."""

    def __init__(self, command, era="2025-11-25", patience=60, **popen):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, **popen)
        self.modern = era == "2026-07-28"
        self.patience = patience
        self.notifications = []
        self._responses = {}
        self._ids = itertools.count(1)
        self._unread = bytearray()
        if era and not self.modern:
            info = {"name": "kerf-tests", "version": "1"}
            self.hello = self.request("initialize", protocolVersion=era, capabilities={}, clientInfo=info)["result"]
            self.notify("notifications/initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        """Ends the input, and returns the exit status."""
        self.process.stdin.close()
        try:
            return self.process.wait(self.patience)
        finally:
            self.process.kill()
            self.process.stdout.close()

    def write(self, data):
        rest = memoryview(data)
        while rest:
            rest = rest[self.process.stdin.write(rest):]

    def read(self):
        """The next message of any kind."""
        searched = 0
        while (end := self._unread.find(b"\n", searched)) < 0:
            searched = len(self._unread)
            if not select.select([self.process.stdout], [], [], self.patience)[0]:
                raise TimeoutError("the server is silent")
            if not (chunk := self.process.stdout.read(1 << 16)):
                raise EOFError("the server closed its output")
            self._unread += chunk
        line = self._unread[:end]
        del self._unread[:end + 1]
        return json.loads(line.decode())

    def notify(self, method, **params):
        self.write(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode() + b"\n")

    def send(self, method, /, **params):
        """Sends a request without waiting, and returns its id."""
        if self.modern:
            params["_meta"] = MODERN_META | params.get("_meta", {})
        request = {"jsonrpc": "2.0", "id": next(self._ids), "method": method, "params": params}
        self.write(json.dumps(request).encode() + b"\n")
        return request["id"]

    def response(self, request):
        while request not in self._responses:
            self._sort(self.read())
        return self._responses.pop(request)

    def answered(self, request):
        """Whether a response has come, among the messages read so far."""
        return request in self._responses

    def notification(self, method):
        """Waits for a notification, and takes it."""
        while not (found := [message for message in self.notifications if message["method"] == method]):
            self._sort(self.read())
        self.notifications.remove(found[0])
        return found[0]["params"]

    def request(self, method, /, **params):
        return self.response(self.send(method, **params))

    def tools(self):
        return {tool["name"]: tool for tool in self.request("tools/list")["result"]["tools"]}

    def start(self, tool, /, **arguments):
        return self.send("tools/call", name=tool, arguments=arguments)

    def finish(self, request):
        response = self.response(request)
        assert "result" in response, response
        return Reply(response["result"].get("isError", False), response["result"]["content"])

    def call(self, tool, /, **arguments):
        return self.finish(self.start(tool, **arguments))

    def ok(self, tool, /, **arguments):
        """A call that has to succeed."""
        reply = self.call(tool, **arguments)
        assert not reply.failed, reply.text
        return reply

    def refused(self, tool, /, **arguments):
        """A call that has to fail. Returns the message."""
        reply = self.call(tool, **arguments)
        assert reply.failed, reply.text
        return reply.text

    def _sort(self, message):
        if "method" in message:
            self.notifications.append(message)
        else:
            self._responses[message.get("id")] = message
