"""`askalike handoffs`."""

import os
from dataclasses import asdict
from datetime import datetime

from askalike.cli import options as shared
from askalike.errors import AskalikeError


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "handoffs", run)
    shared.add_json(parser)
    parser.add_argument("--resend", action="store_true", help="post those the webhook has not had")


def run(options: shared.Options) -> int:
    """list the requests to talk to a person"""
    from askalike.store.handoffs import WEBHOOK_VARIABLE, deliver, saved_handoffs

    saved = saved_handoffs()
    if options.resend:
        if not os.environ.get(WEBHOOK_VARIABLE):
            raise AskalikeError(f"There is no webhook. Set {WEBHOOK_VARIABLE} to its address.")
        sent = [deliver(number, request) for number, done, request in saved[::-1] if not done]
        print(f"Delivered {sum(sent)} of {len(sent)}.")
        return 0 if all(sent) else 1
    if not saved:
        shared.note("Nobody has asked for a person yet.")
    for _, delivered, request in saved:
        if options.json:
            shared.print_json({**asdict(request), "delivered": delivered})
        else:
            when = datetime.fromtimestamp(request.time).astimezone()
            print(shared.printable(f"{when:%Y-%m-%d %H:%M}  {request.contact}"))
            shared.print_table((line["from"], line["text"]) for line in request.transcript)
    return 0
