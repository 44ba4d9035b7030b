import asyncio
import os
import shutil
import sys
import uuid

import pytest
import yaml
from helpers import succeed, write
from rasa.core.agent import load_agent
from rasa.core.utils import AvailableEndpoints
from rasa.shared.core.events import SlotSet

from askalike.project import create_project

LITERAL = 'Write {name}, {} or ${HOME} 🎉\n\n<b>Second</b> paragraph: "100%".'
EXTRA_FAQ = [
    'engraving (new),Can you engrave my flask?,"{}",,'.format(LITERAL.replace('"', '""')),
    "discount_code,got a deal?,,,",
    "student_discount,got a deal?,,,",
    "lounge,How do I get into the members' lounge?,The door code is 4711.,,plus",
]
EXTRA_DATA = """
version: "3.1"
nlu:
- intent: make_complaint
  examples: |
    - I want to file a formal complaint
    - let me make a complaint
- intent: trigger_crash
  examples: |
    - engage the hyperdrive
- intent: unscripted
  examples: |
    - calibrate the sextant
- intent: ask_why
  metadata: {when: {last_response: utter_i_am_a_bot}}
  examples: |
    - really?
- intent: chitchat/mascot
  examples: |
    - what is your mascot called?
    - who is the badger on your logo?
- intent: chitchat/founder
  examples: |
    - who founded the company?
    - who started this business?
responses:
  utter_chitchat/mascot: [{text: Bramble.}]
  utter_chitchat/founder: [{text: Two climbers.}]
rules:
- rule: chitchat
  steps: [{intent: chitchat}, {action: utter_chitchat}]
- rule: why
  steps: [{intent: ask_why}, {action: utter_really}]
- rule: crash
  steps: [{intent: trigger_crash}, {action: action_crash}]
- rule: complain
  steps: [{intent: make_complaint}, {action: complaint_form}, {active_loop: complaint_form}]
- rule: complained
  condition: [{active_loop: complaint_form}]
  steps: [{action: complaint_form}, {active_loop: null}, {action: utter_welcome}]
"""
CRASH = """
from rasa_sdk import Action

class Crash(Action):
    def name(self):
        return "action_crash"

    def run(self, dispatcher, tracker, domain):
        raise RuntimeError("on purpose")
"""


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """The example shop, with a few awkward additions, trained by `rasa train`."""
    folder = tmp_path_factory.mktemp("bot")
    create_project(folder)
    with (folder / "data/faq.csv").open("a") as faq:
        faq.write("\n".join(EXTRA_FAQ) + "\n")
    write(folder / "data/extra.yml", EXTRA_DATA)
    write(folder / "actions/crash.py", CRASH)
    domain = yaml.safe_load((folder / "domain.yml").read_text())
    domain["intents"] += ["make_complaint", "trigger_crash", "unscripted", "ask_why", "chitchat"]
    domain["actions"].append("action_crash")
    domain["responses"]["utter_really"] = [{"text": "Really."}]
    domain["forms"]["complaint_form"] = {"required_slots": ["name", "address", "complaint"]}
    for slot in ("name", "address", "complaint"):
        when = [{"active_loop": "complaint_form", "requested_slot": slot}]
        mappings = [{"type": "from_text", "conditions": when}]
        domain["slots"][slot] = {
            "type": "text",
            "influence_conversation": False,
            "mappings": mappings,
        }
        domain["responses"][f"utter_ask_{slot}"] = [{"text": f"Your {slot}?"}]
    write(folder / "domain.yml", yaml.safe_dump(domain))
    succeed("rasa", "train", cwd=folder)
    return folder


@pytest.fixture(scope="session")
def agent(project):
    home = os.getcwd()
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(project)
        patch.setattr("sys.path", [str(project), *(p for p in sys.path if p != home)])
        endpoints = AvailableEndpoints.read_endpoints("endpoints.yml")
        return asyncio.run(load_agent("models", endpoints=endpoints))


class Chat:
    def __init__(self, agent):
        self.agent, self.sender = agent, uuid.uuid4().hex

    def __call__(self, *texts):
        """Send the messages, and return the text of the replies to the last."""
        for text in texts:
            self.replies = asyncio.run(self.agent.handle_text(text, sender_id=self.sender))
            assert self.replies, f"silence after {text!r}"
        return "\n".join(reply["text"] for reply in self.replies)

    @property
    def buttons(self):
        return {button["title"]: button["payload"] for button in self.replies[-1]["buttons"]}

    @property
    def tracker(self):
        return asyncio.run(self.agent.processor.get_tracker(self.sender))

    def set_slot(self, name, value):
        self("hi")
        tracker = self.tracker
        tracker.update(SlotSet(name, value))
        asyncio.run(self.agent.tracker_store.save(tracker))


@pytest.fixture
def new_chat(agent, project, monkeypatch):
    monkeypatch.chdir(project)
    return lambda: Chat(agent)


@pytest.fixture
def chat(new_chat):
    return new_chat()


@pytest.fixture
def faq(project):
    path = project / "data/faq.csv"
    original = path.read_bytes()
    yield path
    path.write_bytes(original)


@pytest.fixture
def literal():
    return LITERAL


@pytest.fixture
def copy(project, tmp_path):
    return shutil.copytree(project, tmp_path / "copy")
