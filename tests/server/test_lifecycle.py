import asyncio
import os
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pexpect
import pytest
import yaml
from helpers import BIN, ROOT, free_port, listens, run, succeed, wait_for, write
from rasa.core.lock_store import InMemoryLockStore
from servers import Customer, Server

from askalike_rasa import locks


def test_a_busy_port_is_a_clear_error(server, project):
    result = run("askalike", "serve", "--port", server.port, cwd=project)
    assert result.returncode == 2
    assert "--port" in result.stderr


def test_a_model_that_cannot_load_is_a_clear_error(copy):
    write(copy / "models/broken.tar.gz", "not a model")
    result = run("askalike", "serve", "--port", free_port(), cwd=copy)
    assert result.returncode == 2
    assert "broken.tar.gz cannot be loaded" in result.stderr
    assert "Traceback" not in result.output


def test_it_trains_when_stale_swaps_models_under_load_and_stops_cleanly(copy):
    faq = copy / "data/faq.csv"
    write(faq, faq.read_text() + "pets,May I bring my dog?,Dogs are welcome.,,\n")
    with Server(copy) as server:
        assert Customer(server.url)("can my dog come too?") == "Dogs are welcome."
        assert server.url in server.output
        answers, done = [], threading.Event()

        def keep_asking():
            while not done.wait(0.05):
                answers.append(Customer(server.url).call(json={"text": "hi"}).status_code)

        asker = threading.Thread(target=keep_asking)
        asker.start()
        try:
            write(faq, faq.read_text() + "bikes,Do you sell bicycles?,No bicycles.,,\n")
            succeed("rasa", "train", cwd=copy)
            wait_for(lambda: "Now serving" in server.output)
            write(copy / "models/broken.tar.gz", "not a model")
            wait_for(lambda: "broken.tar.gz" in server.output)
            assert asker.is_alive()
        finally:
            done.set()
            asker.join()
        assert set(answers) == {200}
        assert Customer(server.url)("can I buy a bicycle?") == "No bicycles."
        assert server.stop() == 0
        with pytest.raises(ProcessLookupError):
            os.killpg(server.process.pid, 0)


def test_plain_rasa_run_serves_the_channel(copy):
    port = free_port()
    shutil.rmtree(copy / ".rasa")
    with subprocess.Popen(
        [BIN / "rasa", "run", "-i", "127.0.0.1", "-p", str(port)], cwd=copy
    ) as rasa:
        try:
            wait_for(lambda: listens(port))
            customer = Customer(f"http://127.0.0.1:{port}")
            assert "£3.95" in customer("how much is postage")
            assert len(customer.history()) == 2
        finally:
            rasa.kill()


VALIDATOR = """
import time
from pathlib import Path

from rasa_sdk import FormValidationAction

class Validate(FormValidationAction):
    def name(self):
        return "validate_order_form"

    def validate_order_reference(self, value, *_):
        while value == "LK-10871" and not Path("go").exists():
            Path("waiting").touch()
            time.sleep(0.05)
        assert value != "LK-10234"
        return {"order_reference": value}
"""


def test_faulty_actions_and_models_harm_no_customer(copy):
    write(copy / "actions/validate.py", VALIDATOR)
    domain = yaml.safe_load((copy / "domain.yml").read_text())
    domain["actions"].append("validate_order_form")
    write(copy / "domain.yml", yaml.safe_dump(domain))
    with Server(copy) as server, ThreadPoolExecutor() as threads:
        assert "due tomorrow" not in Customer(server.url)("where is my order LK-10234")
        slow = threads.submit(Customer(server.url), "where is my order LK-10871")
        wait_for((copy / "waiting").exists)
        assert "£3.95" in Customer(server.url)("how much is postage")
        (copy / "go").touch()
        assert "being packed" in slow.result()
        succeed("rasa", "train", "core", cwd=copy)
        wait_for(lambda: "half a bot" in server.output)
        write(copy / "actions/broken.py", "import no_such_module")
        next(copy.glob("models/2*.tar.gz")).touch()
        wait_for(lambda: "actions cannot be imported" in server.output)
        assert "£3.95" in Customer(server.url)("how much is postage")


def test_a_slow_turn_keeps_its_lock(monkeypatch):
    monkeypatch.setattr(locks, "LOCK_SECONDS", 0.6)
    store, order = InMemoryLockStore(), []

    async def turn(name, seconds):
        async with locks.locked(store, "c"):
            await asyncio.sleep(seconds)
            order.append(name)

    async def both():
        await asyncio.gather(turn("slow", 1.5), turn("next", 0))

    asyncio.run(both())
    assert order == ["slow", "next"]


@pytest.mark.parametrize(("target", "prompt"), [("run", "Console at"), ("shell", "Your input")])
def test_the_readmes_make_commands_start_the_bot(copy, target, prompt):
    assert f"make {target}" in (ROOT / "README.md").read_text()
    port = free_port()
    arguments = [
        "-f",
        str(ROOT / "Makefile"),
        "-o",
        "install",
        target,
        f"BIN={BIN}",
        f"PORT={port}",
    ]
    with pexpect.spawn("make", arguments, cwd=copy, encoding="utf-8", timeout=120) as terminal:
        terminal.expect(prompt)
        if target == "run":
            assert "£3.95" in Customer(f"http://127.0.0.1:{port}")("how much is postage")
            terminal.sendintr()
        else:
            terminal.sendline("how much is postage")
            terminal.expect("£3.95")
            terminal.expect(prompt)
            terminal.sendline("/stop")
        terminal.expect(pexpect.EOF)
