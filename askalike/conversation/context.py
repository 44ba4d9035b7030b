"""Switching labels on and off by what is known of the conversation."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from askalike.catalog import Catalog, Fields
from askalike.names import PARSE_KEY
from askalike.reading.columns import column_key
from askalike.reading.faq import split_values

ACTIVE_FORM, LAST_RESPONSE = "active_form", "last_response"
ANY_VALUE = "*"
_SPELLINGS = {"yes": "true", "no": "false"}


def context_of(
    slots: Mapping[str, Any], form: str | None, last_reply: Mapping[str, Any]
) -> dict[str, Any]:
    """Return what conditions are tested against. `last_reply` is a bot message's metadata."""
    response = last_reply.get("utter_action") or last_reply.get(PARSE_KEY, {}).get("entry")
    return {**slots, ACTIVE_FORM: form, LAST_RESPONSE: response}


def conditions_in(fields: Fields, slots: Collection[str]) -> dict[str, list[str]]:
    """Keep the columns that are named after a slot. The others are the builder's own notes."""
    names = {column_key(name): name for name in (*slots, ACTIVE_FORM, LAST_RESPONSE)}
    return {
        names[column_key(column)]: [value for cell in cells for value in split_values(cell)]
        for column, cells in fields.items()
        if column_key(column) in names
    }


def is_switched_on(conditions: Fields, context: Mapping[str, Any]) -> bool:
    """Every condition must hold. One on an unset slot never does."""
    return all(_holds(wanted, context.get(name)) for name, wanted in conditions.items())


def conditions_of(catalog: Catalog, slots: Collection[str]) -> dict[str, Fields]:
    gates = {key: conditions_in(entry.fields, slots) for key, entry in catalog.entries.items()}
    return {**catalog.intent_conditions, **gates}


def switched_off(catalog: Catalog, slots: Mapping[str, Any]) -> set[str]:
    conditions = conditions_of(catalog, slots)
    return {label for label, needs in conditions.items() if not is_switched_on(needs, slots)}


def are_rivals(labels: Iterable[str], conditions: Mapping[str, Fields]) -> bool:
    """Whether one text under these labels is a mistake. Conditions tell twins apart."""
    return sum(not conditions.get(label) for label in set(labels)) > 1


def _holds(wanted: Collection[str], value: Any) -> bool:
    values = value if isinstance(value, list) else [value]
    known = {_plain(item) for item in values if item is not None and item != ""}
    rules = {_plain(rule) for rule in wanted}
    barred = {_plain(rule[1:]) for rule in rules if rule.startswith("!")}
    allowed = {rule for rule in rules if not rule.startswith("!")} or {ANY_VALUE}
    return bool(known) and not known & barred and (ANY_VALUE in allowed or bool(known & allowed))


def _plain(value: Any) -> str:
    text = str(value).strip().casefold().removesuffix(".0")
    return _SPELLINGS.get(text, text)
