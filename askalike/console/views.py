"""What the console's pages show. Each method takes a request's fields and returns JSON values."""

from collections import Counter, defaultdict
from dataclasses import asdict, replace
from typing import Any

from askalike.console.bot import Bot
from askalike.console.fields import Fields
from askalike.console.trends import trends
from askalike.conversation.interpreter import Situation
from askalike.matching.decisions import REASONS
from askalike.matching.match import Match
from askalike.matching.text import same_text_key
from askalike.privacy import masked
from askalike.store import inbox
from askalike.store.changes import ERASURE, Change, latest_changes
from askalike.store.handoffs import saved_handoffs

PAGE, READY_REPLIES, EXAMPLES_SHOWN = 20, 5, 200
GROUPS_A_PAGE, SAMPLED, TEXTS_SHOWN, SUGGESTED = 10, 100, 8, 3
WORTH_SHOWING, NEAR = 0.03, 0.4
Json = dict[str, Any]


def show_inbox(bot: Bot, fields: Fields) -> Json:
    found, total = inbox.largest_groups(fields.number("offset", 0), GROUPS_A_PAGE, SAMPLED)
    groups = [_group(group) for group in found if group.latest]
    firsts = [group["messages"][0]["text"] for group in groups]
    for group, match in zip(groups, bot.matcher.match_many(firsts, topics=False), strict=True):
        clicks = group.pop("clicks")
        ranked = [*(label for label, _ in clicks.most_common()), *_plausible(bot, match)]
        labels = [label for label in dict.fromkeys(ranked) if bot.can_teach(label)][:SUGGESTED]
        group["suggestions"] = [
            {**bot.described(label), "clicks": clicks[label]} for label in labels
        ]
    return {"groups": groups, "total": total, "page": GROUPS_A_PAGE}


def _plausible(bot: Bot, match: Match) -> list[str]:
    """One key teaches a suggestion, so a far-fetched one is worse than none."""
    near = {neighbor.label for neighbor in match.neighbors if neighbor.similarity >= NEAR}
    labels = [r.label for r in match.ranking if r.confidence >= WORTH_SHOWING or r.label in near]
    return sorted(labels, key=lambda label: bot.interpreter.topic(label).is_small_talk)


def _group(group: inbox.Group) -> Json:
    copies = defaultdict(list)
    for row in group.latest:
        copies[same_text_key(row.text)].append(row)
    commonest = sorted(copies.values(), key=len, reverse=True)[:TEXTS_SHOWN]
    return {
        "id": group.id,
        "size": group.size,
        "time": group.latest[0].time,
        "causes": Counter(row.decision for row in group.latest),
        "clicks": Counter(row.clicked for row in group.latest if row.clicked),
        "messages": [
            {"text": rows[0].text, "ids": [row.id for row in rows], "reply": rows[0].reply}
            for rows in commonest
        ],
    }


def show_handoffs(_: Bot, fields: Fields) -> Json:
    saved = saved_handoffs(PAGE, fields.number("offset", 0))
    for line in (line for _, _, request in saved for line in request.transcript):
        line["text"] = masked(line["text"]) if line["from"] == "customer" else line["text"]
    return {
        "handoffs": [{**asdict(request), "delivered": sent} for _, sent, request in saved],
        "page": PAGE,
    }


def show_labels(bot: Bot, fields: Fields) -> Json:
    wanted = fields.text("search", "").casefold().split()
    texts = {e.id: f"{e.id} {' '.join(e.questions)}" for e in bot.catalog.entries.values()}
    topics = bot.interpreter.topics.items()
    texts |= {label: f"{label} {topic.title}" for label, topic in topics if not topic.is_entry}
    fitting = [label for label, text in texts.items() if all(w in text.casefold() for w in wanted)]
    fitting.sort(key=lambda label: label.casefold() != " ".join(wanted))
    return {"labels": list(map(bot.described, fitting[:PAGE])), "total": len(fitting)}


def show_label(bot: Bot, fields: Fields) -> Json:
    label = fields.text("label")
    entry, examples = bot.catalog.entries.get(label), bot.matcher.examples_of(label)
    shown = {"examples": examples[-EXAMPLES_SHOWN:], "total": len(examples)}
    return {**bot.described(label), "answer": entry.answer if entry else None, **shown}


def show_changes(bot: Bot, fields: Fields) -> Json:
    orphans = bot.knowledge.current().difference.orphans

    def state(change: Change) -> str:
        entry = bot.catalog.entries.get(change.label)
        if change.undone or change.id in orphans:
            return "undone" if change.undone else "waiting for its entry"
        if change.answer is not None and entry and entry.answer != change.answer:
            return "replaced"
        return "in the files" if change.retired and (change.examples or change.answer) else "live"

    changes = latest_changes(fields.number("offset", 0), PAGE)
    changes = [replace(c, examples=(), undoes=c.id) if c.label == ERASURE else c for c in changes]
    listed = [{**asdict(c), **bot.described(c.label), "state": state(c)} for c in changes]
    return {"changes": listed, "page": PAGE}


def try_message(bot: Bot, fields: Fields) -> Json:
    situation = Situation(context={**bot.initial_slots, **fields.mapping("context")})
    match = bot.interpreter.read(fields.message(), None, situation).match
    answered = (match.topics or [match.label]) if match.decision == "answer" else ()
    entries = filter(None, map(bot.catalog.entries.get, answered))
    return {
        **match.to_dict(),
        "why": REASONS[match.reason],
        "answers": [entry.answer for entry in entries],
        "ranking": [
            {**bot.described(r.label), "confidence": r.confidence} for r in match.ranking[:5]
        ],
    }


def assist(bot: Bot, fields: Fields) -> Json:
    """An agent sees the entries for some customers only too, unless `context` rules them out."""
    text, context = fields.message(), fields.mapping("context")
    off = bot.interpreter.switched_off({**bot.initial_slots, **context}) if context else ()
    match = bot.matcher.match(text, off)
    likely = {r.label: r.confidence for r in match.ranking if r.confidence >= WORTH_SHOWING}
    ranked = dict.fromkeys([*match.topics, *match.also]) | likely
    replies = [
        {
            "id": label,
            "question": entry.title,
            "answer": entry.answer,
            "confidence": confidence,
            "conditions": bot.interpreter.topic(label).conditions,
        }
        for label, confidence in ranked.items()
        if (entry := bot.catalog.entries.get(label))
    ]
    similar = bot.past.similar(text)
    return {
        "replies": replies[:READY_REPLIES],
        "similar": similar,
        "complete": bot.past.is_complete,
    }


def show_trends(bot: Bot, fields: Fields) -> Json:
    days = min(max(fields.number("days", 28), 1), 366)
    return trends(days, lambda label: bot.described(label)["title"])
