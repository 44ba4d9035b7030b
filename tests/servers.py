"""A real `askalike serve`, and a customer who talks to it."""

import os
import re
import signal
import subprocess
import tempfile
import time

import jwt
import requests
from helpers import BIN, free_port, wait_for

SECRETS = {"ASKALIKE_CONTEXT_SECRET": "s" * 32, "ASKALIKE_METRICS_TOKEN": "metrics"}


def signed(secret=SECRETS["ASKALIKE_CONTEXT_SECRET"], seconds=60, **context):
    return jwt.encode({"context": context, "exp": int(time.time()) + seconds}, secret)


def keep_screenshot(page, name):
    if folder := os.environ.get("ASKALIKE_SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png")


class Server:
    def __init__(self, project, **variables):
        self.project, self.variables, self.port = project, variables, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = tempfile.NamedTemporaryFile("a+")  # noqa: SIM115

    def start(self):
        self.process = subprocess.Popen(
            [BIN / "askalike", "serve", "--port", str(self.port)],
            cwd=self.project,
            env={**os.environ, **self.variables},
            stdout=self.log,
            stderr=self.log,
            start_new_session=True,
        )
        return self

    def ready(self):
        assert self.process.poll() is None, self.output
        try:
            return requests.get(f"{self.url}/healthz", timeout=1).ok
        except requests.RequestException:
            return False

    @property
    def output(self):
        self.log.seek(0)
        return self.log.read()

    @property
    def console_token(self):
        return wait_for(lambda: re.search(r"#token=(\S+)", self.output))[1]

    def console(self, call, token=None, **fields):
        headers = {"Authorization": f"Bearer {token or self.console_token}"}
        return requests.post(f"{self.url}/console/api/{call}", json=fields, headers=headers)

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        return self.process.wait(30)

    def __enter__(self):
        wait_for(self.start().ready)
        return self

    def __exit__(self, *_):
        self.stop(signal.SIGKILL)


class Customer:
    def __init__(self, url, **start):
        self.base = f"{url}/webhooks/askalike"
        self.token = requests.post(f"{self.base}/conversations", json=start).json()["token"]

    def call(self, path="messages", method="POST", **options):
        headers = {"Authorization": f"Bearer {self.token}", **options.pop("headers", {})}
        return requests.request(
            method, f"{self.base}/{path}", headers=headers, timeout=60, **options
        )

    def __call__(self, *texts, **extras):
        for text in texts:
            response = self.call(json={"text": text, **extras})
            assert response.ok, response.text
        self.replies = response.json()["replies"]
        return "\n".join(reply["text"] for reply in self.replies)

    def history(self):
        return self.call(method="GET").json()["messages"]
