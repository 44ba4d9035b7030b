"""Topics as a FAQ table and Rasa NLU data, to be read and corrected."""

import re
from collections.abc import Collection, Sequence

from askalike.catalog import new_label
from askalike.discovery.topics import Topic
from askalike.writing.cells import csv_text, nlu_example

NO_ANSWER_YET = "I don't have an answer to that yet. You can ask to talk to a person."
_QUESTION = re.compile(r"\?|^(how|what|where|when|why|which|who|can|could|do|does|is|are)\b", re.I)


def drafts(topics: Sequence[Topic], taken: Collection[str] = ()) -> dict[str, str]:
    """Return files by name. A topic is in one of them, so that both can go into one bot."""
    used, rows, blocks = set(taken), [], []
    for topic in topics:
        if topic.covered_by:
            continue
        used.add(label := new_label(topic.name, used))
        asks = 2 * sum(bool(_QUESTION.search(text)) for text in topic.examples) >= len(
            topic.examples
        )
        if topic.answer or asks:
            note = "check the answer" if topic.answer else "write the answer"
            note += "; fill in what is masked" * bool(re.search(r"<\w+>", topic.answer or ""))
            rows.append([label, topic.examples[0], topic.answer or NO_ANSWER_YET, note])
            rows += [[label, text, "", ""] for text in topic.examples[1:]]
        elif examples := list(filter(None, map(nlu_example, topic.examples))):
            lines = "".join(f"    - {text}\n" for text in examples)
            blocks.append(f'- intent: "{label}"\n  examples: |\n{lines}')
    files = {"nlu.yml": 'version: "3.1"\nnlu:' + ("\n" + "".join(blocks) if blocks else " []\n")}
    if rows:  # the mark tells Excel that it is UTF-8
        files["faq.csv"] = "\ufeff" + csv_text([["id", "question", "answer", "to do"], *rows])
    return files
