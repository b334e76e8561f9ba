"""The command line. Only what a command needs is imported, and only once it is chosen."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from benchdesk import __version__
from benchdesk.cli import cluster_options, competition_options, evowluator_options, stores_options
from benchdesk.errors import BenchdeskError, nearest
from benchdesk.export.formats import FORMATS, PICTURES

REGRESSION = 1
BAD_INPUT = 2
INTERRUPTED = 130
# The settings of a benchmark that `run` takes as options.
SETTING_OPTIONS = {
    "baseline": ("ENGINE_OR_RUN", "compare with this; engines that a run holds are not run again"),
    "repeat-until": ("PERCENT", "repeat until the ratios are known within this, such as 3%%"),
    "time-budget": ("TIME", "when --repeat-until gives up (5 min)"),
}


def _parser() -> tuple[argparse.ArgumentParser, list[str]]:
    parser = argparse.ArgumentParser(
        prog="benchdesk",
        usage="benchdesk [FILE]\n       benchdesk COMMAND ...",
        description="Benchmark OWL reasoners and RDF stores. With no command, open the window, "
        "on a benchmark (.ben) or a run (.benrun) if one is named.",
    )
    parser.add_argument("--version", action="version", version=f"benchdesk {__version__}")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="", prog="benchdesk")

    def command(name: str, purpose: str, usage: str | None = None) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=purpose, description=purpose, usage=usage)

    run = command("run", "run a benchmark, or that of a run again, and show a summary")
    check = command("check", "list every problem of a benchmark")
    run.add_argument("file", type=Path, metavar="FILE.ben|RUN")
    check.add_argument("file", type=Path, metavar="FILE.ben")
    time = command(
        "time",
        "time one step or one program",
        "benchdesk time [options] --engine NAME --load FILE STEP [ARGUMENT]\n"
        "       benchdesk time [options] -- PROGRAM [ARGUMENT ...]",
    )
    for each in (run, check, time):
        each.add_argument(
            "--engine",
            action="append",
            default=[],
            metavar="NAME",
            help="use this engine; give it once for each",
        )
    for each in (run, time):
        each.add_argument("--out", type=Path, metavar="RUN", help="the run file to create")
    run.add_argument(
        "--resume",
        action="store_true",
        help="finish the run that was cut short: RUN, that of --out, or the benchmark's last",
    )
    run.add_argument(
        "--cluster",
        default="",
        metavar="ADDRESS",
        help="spread the work over a Dask cluster: its address, or a cluster file",
    )
    time.add_argument("--load", action="append", default=[], metavar="FILE", help="load this first")
    time.add_argument("--runs", default="5", metavar="N", help="repetitions (5)")
    time.add_argument("--warmup", metavar="N", help="warm-ups (1 for a step, 0 for a program)")
    time.add_argument("--timeout", default="60 s", metavar="TIME", help="limit for each (60 s)")
    time.add_argument("--pin", metavar="CORES", help="run only on these cores, such as 2 or 0-3")
    time.add_argument("--cold", action="store_true", help="a new process for every repetition")
    time.add_argument("words", nargs="+", help=argparse.SUPPRESS)

    compare = command("compare", "compare engines or runs, and fail on a regression if asked to")
    _add_comparing(run, compare, command("export", "write a report, a table or a plot of runs"))
    _add_import(command("import", "make a run from results of evOWLuator or corese-benchmark"))
    _add_answers(command("answers", "show where a run's answers differ, and settle it"))
    _add_conformance(command("conformance", "run the W3C's OWL 2 conformance tests"))
    competition_options.add_commands(command)
    stores_options.add_command(command)
    evowluator_options.add_command(command)
    inspect = command("inspect", "show the size, axioms and profiles of ontologies")
    inspect.add_argument("files", nargs="+", type=Path, metavar="FILE")
    inspect.add_argument("--fetch", action="store_true", help="download imports that are missing")
    _add_engine_actions(command("engines", "list, test, install or remove engines"))
    cluster_options.add_command(command)
    return parser, list(commands.choices)


def _share(text: str) -> float:
    from benchdesk.plan.settings import parse_share

    try:
        return parse_share(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def _add_comparing(
    run: argparse.ArgumentParser, compare: argparse.ArgumentParser, export: argparse.ArgumentParser
) -> None:
    for name, (value, purpose) in SETTING_OPTIONS.items():
        run.add_argument(f"--{name}", default="", metavar=value, help=purpose)
    for each in (compare, export):
        each.add_argument("runs", nargs="+", type=Path, metavar="RUN")
        each.add_argument(
            "--baseline",
            default="",
            metavar="ENGINE_OR_RUN",
            help=("what the others are compared with (the first engine, or the last run)"),
        )
    for each in (run, compare):
        each.add_argument(
            "--fail-on-regression",
            action="store_true",
            help="exit with 1 on a significant slowdown, a newly wrong answer or a new failure",
        )
        each.add_argument(
            "--threshold",
            type=_share,
            default=0.05,
            metavar="PERCENT",
            help="the slowdown that is still let through (5%%)",
        )
    for name, declared in (FORMATS | PICTURES).items():
        export.add_argument(f"--{name}", type=Path, metavar="PATH", help=declared.help)
    export.add_argument(
        "--plot",
        default="",
        metavar="NAME",
        help="steps, before-after, stacked, size-STEP, cactus, solved-by, versus, memory, "
        "cpu, history, throughput, mixes, memory-growth, load-cpu, first-row, phases, energy "
        "or all",
    )
    export.add_argument(
        "--step",
        default="",
        metavar="WORDS",
        help="the row that the history follows, such as 'classify pizza.owl'",
    )


def _add_import(bring: argparse.ArgumentParser) -> None:
    bring.add_argument("file", type=Path, metavar="FILE")
    bring.add_argument("--out", type=Path, metavar="RUN", help="the run file to create")
    bring.add_argument(
        "--task",
        default="",
        choices=("classification", "consistency"),
        help="that of an evOWLuator file which has left its folder",
    )


def _add_answers(answers: argparse.ArgumentParser) -> None:
    answers.add_argument("run", type=Path, metavar="RUN")
    one = answers.add_mutually_exclusive_group()
    one.add_argument("--explain", type=int, metavar="N", help="print a bug report on difference N")
    one.add_argument("--right", type=int, metavar="N", help="rule that --engine is right there")
    one.add_argument("--save", metavar="ENGINE", help="make its answers the expected ones")
    answers.add_argument("--engine", metavar="NAME")


def _add_conformance(tests: argparse.ArgumentParser) -> None:
    tests.add_argument("file", type=Path, metavar="W3C_FILE")
    tests.add_argument("--engine", action="extend", nargs="+", required=True, metavar="NAME")
    tests.add_argument("--out", type=Path, metavar="RUN", help="the run file to create")
    for option, purpose in (
        ("--status", "approved (the default), proposed, extracredit or any"),
        ("--profile", "dl (the default), el, ql, rl or full"),
        ("--semantics", "direct (the default), rdf-based or any"),
        ("--timeout", "the limit for each step (60 s)"),
    ):
        tests.add_argument(option, default="", help=purpose)
    tests.add_argument("--all", action="store_true", help="list the tests that are passed too")


def _add_engine_actions(engines: argparse.ArgumentParser) -> None:
    actions = engines.add_subparsers(dest="action", required=True)
    actions.add_parser("list", help="show the engines that a benchmark can name")
    actions.add_parser("test", help="try an engine on a tiny task").add_argument("name")
    install = actions.add_parser(
        "install",
        help="install a preset, another version or a build",
        usage="benchdesk engines install NAME[==VERSION]\n"
        "       benchdesk engines install KIND --from PATH [options]\n"
        "       benchdesk engines install KIND --git REPOSITORY [options]",
    )
    install.add_argument("wanted", metavar="NAME", help="such as elk, or oxigraph==0.4.11")
    build = install.add_argument_group("a build, of a kind such as rdflib, owlapi or konclude")
    build.add_argument(
        "--from",
        dest="paths",
        action="extend",
        nargs="+",
        default=[],
        metavar="PATH",
        help="a project's folder, a wheel, a server's program, or jars (files, folders, patterns)",
    )
    for option, value, purpose in (
        ("--git", "REPOSITORY", "clone this first; --from is then relative to it"),
        ("--commit", "COMMIT", "a commit, branch or tag of the repository (HEAD)"),
        ("--build", "COMMAND", "a line of the shell that makes the build"),
        ("--factory", "CLASS", "the reasoner's factory, if the jars hold several"),
        ("--name", "NAME", "the new engine's name"),
    ):
        build.add_argument(option, default="", metavar=value, help=purpose)
    host = actions.add_parser("set-up", help="make an SSH host ready for an engine")
    host.add_argument("name")
    host.add_argument("--ssh", metavar="HOST", help="instead of the engine's own")
    host.add_argument("--remote-python", metavar="PATH", help="the interpreter there")
    actions.add_parser("remove", help="remove an engine that you added").add_argument("name")


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    parser, commands = _parser()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal may lack × or µ
    try:
        if words and (words[0] in commands or words[0].startswith("-")):
            parsed = parser.parse_args(words)
            module = {"import": "importing"}.get(parsed.command, parsed.command)
            return int(import_module(f"benchdesk.cli.{module}").main(parsed))
        if words and not Path(words[0]).is_file():
            meant = nearest(words[0], commands)
            advice = f"Did you mean '{meant}'?" if meant else "See benchdesk --help."
            raise BenchdeskError(f"There is no file or command {words[0]}. {advice}")
        if len(words) > 1:
            raise BenchdeskError("The window opens one file. See benchdesk --help.")
        from benchdesk.cli.window import open_window

        return open_window(Path(words[0]) if words else None)
    except BenchdeskError as error:
        print(error, file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:  # left alone, it would exit with the status of a regression
        print(f"{error.filename or 'benchdesk'}: {error.strerror or error}.", file=sys.stderr)
        return BAD_INPUT
