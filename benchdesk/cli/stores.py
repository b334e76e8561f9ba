"""`benchdesk stores`."""

from argparse import Namespace

from rich.text import Text

from benchdesk.cli import patterns
from benchdesk.cli.main import INTERRUPTED
from benchdesk.cli.run import stopping
from benchdesk.cli.tables import terminal
from benchdesk.errors import BenchdeskError
from benchdesk.process.child import StoppedError
from benchdesk.run import stores


def main(arguments: Namespace) -> int:
    values = patterns.answers(arguments, stores.FIELDS)
    if idle := values.keys() - {field.name for field in stores.fields_of(values)}:
        raise BenchdeskError(f"--{min(idle)} has no use with the suite {arguments.suite}.")
    try:
        with stopping() as stop, terminal(stderr=True).status("") as status:
            file = stores.make_benchmark(values, lambda line: status.update(Text(line)), stop)
    except StoppedError:
        return INTERRUPTED
    return patterns.run_written(file, arguments)
