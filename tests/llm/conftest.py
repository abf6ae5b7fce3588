"""A model service on loopback that speaks both providers' protocols, and answers what a test tells it to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class ModelService(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.answering = threading.Event()
        self.will_answer({})

    def will_answer(self, content=None, *, status=200, tokens=100, raw=None):
        self.content = content if isinstance(content, str) else json.dumps(content)
        self.status, self.tokens, self.raw = status, tokens, raw
        self.answering.set()

    def body(self, path):
        if self.status != 200:
            return {"error": {"message": "key sk-secret is not valid"}}
        if "/messages" in path:
            return {
                "id": "m1",
                "type": "message",
                "role": "assistant",
                "model": "m",
                "content": [{"type": "text", "text": self.content}],
                "stop_reason": "end_turn",
                "usage": {"input_tokens": self.tokens - 1, "output_tokens": 1},
            }
        return {
            "id": "c1",
            "object": "chat.completion",
            "created": 1,
            "model": "m",
            "choices": [
                {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": self.content}}
            ],
            "usage": {"prompt_tokens": self.tokens - 1, "completion_tokens": 1, "total_tokens": self.tokens},
        }

    def handle_error(self, request, client_address):
        """A client that has given up is no fault."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append({"path": self.path, "headers": self.headers, "json": request})
        self.server.answering.wait(60)
        body = self.server.raw or json.dumps(self.server.body(self.path)).encode()
        self.send_response(self.server.status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def service():
    with ModelService() as service:
        threading.Thread(target=service.serve_forever, args=(0.01,), daemon=True).start()
        yield service
        service.answering.set()
        service.shutdown()
