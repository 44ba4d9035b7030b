import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from helpers import succeed, write
from playwright.sync_api import expect, sync_playwright
from servers import SECRETS, Server

from askalike.project import create_project

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
HOSTILE = (
    "<script>window.hacked=1</script><img src=x onerror=window.hacked=1> "
    "[click](javascript:window.hacked=1) ![map](/map.png) **bold**"
)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Another origin, for the page that embeds the widget."""
    folder = tmp_path_factory.mktemp("site")
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
    )
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    server.folder, server.origin = folder, f"http://127.0.0.1:{server.server_port}"
    yield server
    server.shutdown()


@pytest.fixture(scope="session")
def project(tmp_path_factory, site):
    folder = tmp_path_factory.mktemp("served")
    create_project(folder)
    with (folder / "data/faq.csv").open("a") as faq:
        faq.write(f"markup,Show me some markup,{HOSTILE},,\n")
        faq.write("discount_code,got a deal?,,,\nstudent_discount,got a deal?,,,\n")
    credentials = folder / "credentials.yml"
    write(credentials, credentials.read_text().replace("[]", f'["{site.origin}"]'))
    succeed("rasa", "train", cwd=folder)
    return folder


@pytest.fixture(scope="session")
def server(project):
    with Server(project, **SECRETS) as running:
        yield running


@pytest.fixture
def copy(project, tmp_path):
    return shutil.copytree(project, tmp_path / "copy", ignore=shutil.ignore_patterns(".askalike"))


@pytest.fixture(scope="session")
def program():
    """Find a program. Where it is missing the test is skipped, except in CI."""

    def find(name, *folders):
        found = shutil.which(
            name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"], "/usr/sbin"])
        )
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
        return found

    return find


@pytest.fixture(scope="module")
def browser(program):
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=QUIET)
