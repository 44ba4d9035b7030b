"""What people call their columns."""

import re
from collections.abc import Sequence
from functools import lru_cache

SYNONYMS = {
    "question": "question questions q frage fragen pregunta domanda vraag faq_question",
    "answer": "answer answers a antwort antworten respuesta réponse reponse risposta antwoord "
    "faq_answer response reply agent_reply agent_response",
    "id": "id qnaid qna_id faq_id entry_id",
    "text": "text texts messages utterance utterances example examples message customer_message "
    "query sentence phrase body tweet nachricht content",
    "intent": "intent intents intent_name label category class",
    "follow_ups": "follow_ups follow_up followups followup",
    "date": "date created_at created timestamp time sent_at datum",
}


@lru_cache(maxsize=1024)
def column_key(header: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", header.casefold()))


def find_roles(headers: Sequence[str]) -> dict[str, int]:
    """Map each role to its column. Of two synonyms in one header, the plainer wins."""
    keys = [column_key(header) for header in headers]
    found = {
        role: [keys.index(name) for name in names.split() if name in keys]
        for role, names in SYNONYMS.items()
    }
    return {role: columns[0] for role, columns in found.items() if columns}
