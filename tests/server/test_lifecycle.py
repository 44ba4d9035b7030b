import os
import shutil
import subprocess
import threading

import pytest
from helpers import BIN, free_port, listens, run, succeed, wait_for, write
from servers import Customer, Server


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
