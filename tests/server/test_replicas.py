"""Two replicas behind the shipped nginx config, on a real PostgreSQL and Redis."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest
import requests
from helpers import ROOT, free_port, listens, succeed, wait_for, write
from servers import Customer, Server


class Daemon:
    def __init__(self, port, *command, user=None):
        self.port, self.command, self.user = port, list(map(str, command)), user

    def __enter__(self):
        self.process = subprocess.Popen(self.command, user=self.user, cwd="/")
        wait_for(lambda: listens(self.port))
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGINT)
        self.process.wait(30)


@pytest.fixture(scope="module")
def cluster(project, program):
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"))
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    database, redis, front = free_port(), free_port(), free_port()
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        home.chmod(0o755)
        if user:
            shutil.chown(home, user)
        initdb = [
            program("initdb", *folders),
            "-D",
            home / "data",
            "-U",
            "bot",
            "-A",
            "trust",
            "-N",
        ]
        subprocess.run(initdb, user=user, cwd="/", check=True)
        postgres = Daemon(
            database,
            program("postgres", *folders),
            "-D",
            home / "data",
            "-p",
            database,
            "-h",
            "127.0.0.1",
            "-k",
            home,
            user=user,
        )
        locks = Daemon(
            redis, program("redis-server"), "--port", redis, "--bind", "127.0.0.1", "--save", ""
        )
        stack.enter_context(postgres)
        stack.enter_context(locks)
        urls = {
            "ASKALIKE_DATABASE_URL": f"postgresql://bot@127.0.0.1:{database}/postgres",
            "ASKALIKE_REDIS_URL": f"redis://127.0.0.1:{redis}",
        }
        replicas = [Server(project, **urls).start() for _ in range(2)]  # both migrate at once
        config = (ROOT / "deploy/nginx.conf").read_text().replace("8080", f"127.0.0.1:{front}")
        for number, replica in enumerate(replicas, 1):
            stack.push(replica)
            config = config.replace(f"bot{number}:5005", f"127.0.0.1:{replica.port}")
        for replica in replicas:
            wait_for(replica.ready)
        config = write(home / "nginx.conf", config.replace("http {", "http { access_log off;"))
        settings = f"daemon off; pid {home}/nginx.pid;"
        stack.enter_context(
            Daemon(front, program("nginx"), "-e", "stderr", "-c", config, "-g", settings)
        )
        yield SimpleNamespace(
            url=f"http://127.0.0.1:{front}", replicas=replicas, postgres=postgres, redis=locks
        )


def test_replicas_share_a_conversation(cluster):
    first, second = (Customer(replica.url) for replica in cluster.replicas)
    second.token = first.token
    assert "order number" in first("where is my order?")
    assert "due tomorrow" in second("LK-10234")


def test_the_inbox_lessons_trends_and_erasure_are_shared(cluster):
    first, second = cluster.replicas
    for replica in (first, second) * 3:
        Customer(replica.url)("can I bring my dog? I am ada@example.com")

    def groups():
        return [g for g in second.console("inbox").json()["groups"] if "dog" in str(g["messages"])]

    wait_for(lambda: [group["size"] for group in groups()] == [6], 20)
    picked = {"group": groups()[0]["id"], "messages": groups()[0]["messages"][0]["ids"][:1]}
    lesson = {"kind": "entry", "question": "Are dogs allowed?", "answer": "Dogs are welcome."}
    made = first.console("teach", **lesson, **picked).json()
    wait_for(lambda: Customer(second.url)("are dogs allowed") == "Dogs are welcome.", 20)
    assert second.console("trends").json()["messages"] >= 6
    assert second.console("assist", text="dogs?").json()["replies"][0]["id"] == made["label"]
    succeed("askalike", "erase", "ada@example.com", "--yes", **first.variables)
    assert second.console("undo", change=made["change"]).ok
    assert not any("bring" in str(group) for group in groups())
    wait_for(lambda: Customer(first.url)("are dogs allowed") != "Dogs are welcome.", 20)


@pytest.mark.parametrize("store", ["postgres", "redis"])
def test_with_a_store_down_customers_get_an_apology_and_service_resumes(cluster, store):
    customer = Customer(cluster.url)
    customer("where is my order?")
    getattr(cluster, store).__exit__()
    try:
        failed = customer.call(json={"text": "LK-10234"})
        assert failed.status_code == 503
        assert "Sorry" in failed.json()["replies"][0]["text"]
        assert requests.get(f"{cluster.url}/healthz").status_code == 503
    finally:
        getattr(cluster, store).__enter__()
    wait_for(lambda: all(replica.ready() for replica in cluster.replicas))
    assert "due tomorrow" in customer("LK-10234")
    assert len([message for message in customer.history() if message["from"] == "customer"]) == 2


def test_killing_a_replica_under_load_loses_and_doubles_nothing(cluster):
    sent = [f"how much is postage for {number} items" for number in range(20)]
    acknowledged = []

    def converse(_):
        customer = Customer(cluster.url)
        for text in sent:
            body = {"text": text, "id": text}
            wait_for(lambda body=body: customer.call(json=body).ok or time.sleep(0.2))
            acknowledged.append(text)
        return [message["text"] for message in customer.history() if message["from"] == "customer"]

    with ThreadPoolExecutor(8) as threads:
        histories = threads.map(converse, range(8))
        wait_for(lambda: len(acknowledged) > 30)
        cluster.replicas[0].stop(signal.SIGKILL)
        assert len(acknowledged) < 8 * len(sent)
        assert list(histories) == [sent] * 8
