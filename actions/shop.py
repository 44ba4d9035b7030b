"""The example shop's order look-up. Replace `ORDERS` with a call to your own system."""

import re
from typing import Any, NamedTuple

from rasa_sdk import Action, Tracker
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher

from askalike_actions import offer


class Order(NamedTuple):
    email: str
    item: str
    status: str
    late: bool = False


ORDERS = {
    "LK-10234": Order("sam@example.com", "Blue rain jacket", "is on its way, and due tomorrow"),
    "LK-10871": Order("sam@example.com", "Leather hiking boots", "is being packed today"),
    "LK-10555": Order("sam@example.com", "Two-person tent", "is held up at the depot", late=True),
    "LK-20417": Order("kim@example.com", "Red wool hat", "was delivered yesterday"),
}


class OrderStatus(Action):  # type: ignore[misc]
    def name(self) -> str:
        return "action_order_status"

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]
    ) -> list[dict[str, Any]]:
        # A real shop must first check that the customer owns this address or order.
        reference = str(tracker.get_slot("order_reference")).lower()
        wanted = "LK-" + re.sub(r"\D", "", reference) if "@" not in reference else None
        found = {n: order for n, order in ORDERS.items() if n == wanted or order.email == reference}
        if len(found) > 1:
            state = "several"
            items = {number: order.item for number, order in found.items()}
            offer(
                dispatcher, "Which order do you mean?", "give_order_details", "order_number", items
            )
        elif found:
            ((number, order),) = found.items()
            state = "late" if order.late else "found"
            dispatcher.utter_message(f"Order {number} ({order.item.lower()}) {order.status}.")
        else:
            state = "unknown"
            dispatcher.utter_message("Sorry, I can't find an order with those details.")
        return [SlotSet("order_state", state), SlotSet("order_reference", None)]
