"""What the console can change."""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import asdict
from typing import Any

from askalike.catalog import Catalog
from askalike.console.bot import Bot
from askalike.console.fields import Fields
from askalike.errors import AskalikeError
from askalike.matching.effects import Effect, effects
from askalike.store import erasure
from askalike.store.changes import Change, changes_after, save_change
from askalike.store.message_log import messages_by_id
from askalike.store.settings import Overtaken
from askalike.teaching import lessons

ATTEMPTS = 20
Json = dict[str, Any]


def preview(bot: Bot, fields: Fields) -> Json:
    """List the stored examples that would move, and those that would look like another label's."""
    change, before = _lesson(bot, bot.knowledge.poll().catalog, fields), bot.matcher
    added = [example for example in change.examples if example.is_added]
    removed = [example for example in change.examples if not example.is_added]
    after = copy(before).add([example.text for example in added], change.label, warn=False)
    for example in removed:
        after.remove(example.text, example.label)
    texts = [example.text for example in change.examples]
    moved = [Effect(example.text, example.label, change.label) for example in removed if added]
    drawn = effects(before.snapshot_, after.snapshot_, texts) if texts else []
    return {"moved": list(map(asdict, moved)), "drawn": list(map(asdict, drawn))}


def teach(bot: Bot, fields: Fields) -> Json:
    group = fields.number("group", 0) or None
    return _saved(
        bot, lambda catalog: _lesson(bot, catalog, fields), group, fields.numbers("leaving")
    )


def undo(bot: Bot, fields: Fields) -> Json:
    number = fields.number("change")
    return _saved(bot, lambda catalog: lessons.undoing(catalog, changes_after(number - 1), number))


def erase(bot: Bot, fields: Fields) -> Json:
    notes = erasure.erase([fields.text("conversation")])
    bot.knowledge.poll()
    return {"notes": notes}


def _lesson(bot: Bot, catalog: Catalog, fields: Fields) -> Change:
    kind = fields.text("kind")
    picked = messages_by_id(fields.numbers("messages")).values()
    said: list[lessons.Said] = [(text, None) for text in fields.texts("examples")]
    said += [(row.text, row.conversation) for row in picked]
    intents = [label for label, topic in bot.interpreter.topics.items() if not topic.is_entry]
    if kind == "entry":
        return lessons.add_entry(
            catalog, intents, fields.text("question"), fields.text("answer"), said
        )
    if kind == "dismiss" and fields.number("group"):
        return Change("")
    label = fields.text("label")
    if kind == "answer":
        return lessons.change_answer(
            catalog, label, fields.text("answer"), fields.text("replacing", "") or None
        )
    if kind == "remove":
        return lessons.remove_example(catalog, label, fields.text("text"))
    if kind != "examples" or not said:
        raise AskalikeError("There is nothing to teach. Choose or type at least one example.")
    change = lessons.add_examples(catalog, intents, label, said)
    if not change.examples and not fields.number("group", 0):
        raise AskalikeError(f'"{label}" has that example already.')
    return change


def _saved(
    bot: Bot, make: Callable[[Catalog], Change], group: int | None = None, leaving: Any = ()
) -> Json:
    """A change is made for the catalog as it stands, so another replica's means making it again."""
    for _ in range(ATTEMPTS):
        known = bot.knowledge.poll()
        change = make(known.catalog)
        with suppress(Overtaken):
            number = save_change(change, known.lessons.revision, group, leaving)
            bot.knowledge.poll()
            return {"change": number, **bot.described(change.label)}
    raise AskalikeError("Others are teaching at the same moment. Try again.")
