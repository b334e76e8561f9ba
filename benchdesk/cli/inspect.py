"""`benchdesk inspect`."""

import sys
import threading
from argparse import Namespace
from contextlib import closing

from benchdesk.cli.main import BAD_INPUT
from benchdesk.errors import BenchdeskError
from benchdesk.inputs.preparer import Preparer


def main(arguments: Namespace) -> int:
    status = 0
    with closing(Preparer(threading.Event())) as preparer:
        for file in arguments.files:
            try:
                description = preparer.describe(str(file), print if arguments.fetch else None)
            except BenchdeskError as error:
                print(error, file=sys.stderr)
                status = BAD_INPUT
                continue
            print(file, *(f"  {name}: {value}" for name, value in description.lines), sep="\n")
    return status
