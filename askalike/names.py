"""The names under which askalike appears in a Rasa bot."""

FAQ_INTENT = "askalike_faq"
CLARIFY_INTENT = "askalike_clarify"
HANDOFF_INTENT = "askalike_handoff"
DECLINE_INTENT = "nlu_fallback"

ANSWER_ACTION = "action_answer_faq"
CLARIFY_ACTION = "action_clarify"
DECLINE_ACTION = "action_decline"
HANDOFF_ACTION = "action_handoff"

CHANNEL = "askalike"
ENTRY_ENTITY = "faq_entry"
DATA_SLOT = "askalike_data"
"""Tells the actions where training found the FAQ."""
PARSE_KEY = "askalike"
"""The classifier's field in a parsed message, and the actions' field in a bot message."""

MESSAGES = {
    "utter_default": "Sorry, I lost the thread there. Could you put that another way?",
    "utter_askalike_clarify": "I'm not sure I understood. Did you mean:",
    "utter_askalike_none_of_these": "None of these",
    "utter_askalike_decline": "Sorry, I don't know the answer to that. You could try other "
    "words, or ask to talk to a person.",
    "utter_askalike_retry": "Sorry, I didn't catch that.",
    "utter_askalike_empty": "I couldn't read that message. What can I help you with?",
    "utter_askalike_too_long": "Sorry, that message is too long for me. Could you say it in a "
    "few sentences?",
    "utter_askalike_unavailable": "Sorry, I can't look up that answer right now. You can ask to "
    "talk to a person.",
    "utter_askalike_failure": "Sorry, something went wrong on my side. Please try again.",
    "utter_askalike_stuck": "Sorry, I don't know that one either.",
    "utter_askalike_ask_contact": "I can pass this to a person. Which email address or phone "
    "number can they reach you on?",
    "utter_askalike_handoff_done": "Thank you. I've passed on our conversation, and a person "
    "will get back to you.",
    "utter_askalike_handoff_delayed": "I couldn't reach the team just now, but I've saved your "
    "request. It may take them longer than usual to get back to you.",
    "utter_askalike_handoff_failed": "Sorry, I couldn't pass on your request. Please send your "
    "contact details again in a few minutes.",
    "utter_askalike_handoff_cancelled": "No problem. What else can I help you with?",
}
"""What the bot says, unless its domain has a response of the same name."""
