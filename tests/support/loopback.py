"""An OpenAI-compatible server on 127.0.0.1, for tests and benchmarks.

    with Loopback(lambda body: fair(body) | {"score": 2}) as server:
        bundong.run_judge(workspace, judge="mine", base_url=server.url, model="m")
    server.requests

The function gets each request's JSON body, on that connection's thread, and returns one of:
a dict or a str (what the model wrote), a `Raw` (any HTTP response), a `Delay`, or `DROP`.
"""

import json
import re
import socket
import threading
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

Body = dict[str, Any]
DROP = object()  # close the connection without a response


@dataclass(frozen=True)
class Raw:
    """A response as given. A body that is not text or bytes is sent as JSON."""

    status: int = 200
    body: Any = ""
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Delay:
    seconds: float
    reply: Any


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict[str, str]  # names in lower case
    body: Body

    @property
    def prompt(self) -> str:
        return prompt_of(self.body)


def prompt_of(body: Body) -> str:
    contents = [message["content"] for message in body["messages"]]
    return "\n".join(
        text if isinstance(text, str) else "".join(part["text"] for part in text) for text in contents
    )


def script_of(body: Body) -> str:
    """The first fenced text in the prompt."""
    fenced = re.search(r"^=== BEGIN (\w+) ===\n(.*?)\n=== END \1 ===$", prompt_of(body), re.S | re.M)
    assert fenced, "the prompt holds no fenced text"
    return fenced[2]


def fair(body: Body) -> Body:
    """A usable reply: a real quote, and a score on the scale that depends only on the script."""
    script = script_of(body)
    low, high = map(int, re.findall(r"a whole number from (-?\d+) to (-?\d+)", prompt_of(body))[-1])
    return {
        "quotes": [max(script.splitlines(), key=len)[:80]],
        "reasoning": "The passage fits this level.",
        "score": low + zlib.crc32(script.encode()) % (high - low + 1),
    }


def tokens(text: str) -> int:
    """A token for four ASCII characters, and one for each other character."""
    plain = len(text.encode("ascii", "ignore"))
    return plain // 4 + len(text) - plain


def completion(body: Body, content: Body | str, finish_reason: str = "stop", **fields: Any) -> Raw:
    """A chat completion. `fields` replace its top-level keys, as in `usage=None`."""
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
    read, written = tokens(prompt_of(body)), tokens(text)
    message = {"role": "assistant", "content": text}
    whole = {
        "id": "chatcmpl-loopback",
        "object": "chat.completion",
        "created": 0,
        "model": body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written},
    }
    return Raw(200, whole | fields)


def billed(body: Body, content: Body, **usage: Any) -> Raw:
    """With the prompt's true count: one that repeats is taken for a cut, at a moment that threads decide."""
    return completion(body, content, usage={"prompt_tokens": tokens(prompt_of(body)), **usage})


def error(status: int, message: str = "failed", code: str | None = None, retry_after: str = "") -> Raw:
    headers = {"Retry-After": retry_after} if retry_after else {}
    return Raw(status, {"error": {"message": message, "code": code}}, headers)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: "Loopback"

    def do_GET(self) -> None:
        self.send(self.server.pages.get(self.path, Raw(404)))

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.answer(Request(self.path, headers, body))
        self.send(reply if reply is DROP or isinstance(reply, Raw) else completion(body, reply))

    def send(self, raw: Any) -> None:
        if raw is DROP:
            self.close_connection = True
            return
        data = raw.body if isinstance(raw.body, str | bytes) else json.dumps(raw.body)
        data = data.encode() if isinstance(data, str) else data
        self.send_response(raw.status)
        usual = {"Content-Type": "application/json", "Content-Length": str(len(data))}
        for name, value in {**usual, **raw.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def handle(self) -> None:
        with suppress(ConnectionError):  # the client gave up
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Loopback(ThreadingHTTPServer):
    """`reply` may be replaced between runs. What it raises is raised again on leaving the `with` block."""

    request_queue_size = 1024

    def __init__(self, reply: Callable[[Body], Any] = fair, keep_requests: bool = True) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.reply, self._keep_requests = reply, keep_requests
        self.requests: list[Request] = []
        self.pages: dict[str, Raw] = {}  # what a GET finds
        self.connections: list[socket.socket] = []
        self.most_at_once = self._at_once = 0
        self._failures: list[Exception] = []
        self._turn, self._closing = threading.Lock(), threading.Event()

    def answer(self, request: Request) -> Any:
        with self._turn:
            if self._keep_requests:
                self.requests.append(request)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            reply = self.reply(request.body)
            while isinstance(reply, Delay):
                reply = DROP if self._closing.wait(reply.seconds) else reply.reply
            return reply
        except Exception as failure:
            self._failures.append(failure)
            return DROP
        finally:
            with self._turn:
                self._at_once -= 1

    def process_request(self, request: Any, client_address: Any) -> None:
        self.connections.append(request)
        super().process_request(request, client_address)

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self.shutdown()
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        self.server_close()
        if self._failures:
            raise self._failures[0]
