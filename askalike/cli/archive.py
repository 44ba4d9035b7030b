"""`askalike archive`."""

from pathlib import Path

from askalike.cli import options as shared
from askalike.errors import AskalikeError


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "archive", run)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="messages and replies")


def run(options: shared.Options) -> None:
    """give agent assist your agents' past replies, in place of any given before"""
    from collections import deque

    from askalike.console.past import KEPT_OF_EACH
    from askalike.discovery.cleaning import cleaned_message, cleaned_reply
    from askalike.reading.archives import read_archive
    from askalike.store.erasure import retention_days
    from askalike.store.message_log import replace_archive

    pairs, rows = deque[tuple[str, str]](maxlen=KEPT_OF_EACH), 0
    for message in (message for path in options.files for message in read_archive(path)):
        rows += 1
        if (reply := cleaned_reply(message.reply)) and (text := cleaned_message(message.text)):
            pairs.append((text, reply))
    if not pairs:
        raise AskalikeError('No message has a reply. Put the agents\' replies under "reply".')
    replace_archive(pairs)
    print(f"Stored {len(pairs):,} of {rows:,} rows: the last {KEPT_OF_EACH:,} with a reply.")
    if days := retention_days():
        print(f"They are deleted after {days} days. Load them again to keep them.")
