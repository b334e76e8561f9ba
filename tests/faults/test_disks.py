"""Full and read-only disks, each a small file system that only the test's own process sees."""

import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from benchdesk.results.run import open_run
from tests.results.made import made
from tests.support import BENCHDESK, benchmark, statuses, write

TRIPLES = "".join(f"<a:s{n}> <a:p> <a:o> .\n" for n in range(20_000))
FILL = "cat /dev/zero > small/filler 2> /dev/null"
FREEZE = "mount -o remount,ro small"
FULL, READ_ONLY = "No space left", "Read-only"


@pytest.fixture
def shell(tmp_path):
    """Run a script in which small/ is a disk of 256 KiB. What it holds ends up in left/."""
    (tmp_path / "small").mkdir()

    def run(script):
        whole = (
            f'benchdesk() {{ {shlex.join(BENCHDESK)} "$@"; }}\n'
            f"mount -t tmpfs -o size=256k none small || exit 77\n{script}\n"
            "ended=$?; cp -r small left; exit $ended"
        )
        command = ["unshare", "--map-root-user", "--mount", "sh", "-c", whole]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        if done.returncode == 77 or done.stderr.startswith("unshare:"):
            pytest.skip("this system allows no mount of our own")
        assert "Traceback" not in done.stderr
        return done

    if sys.platform != "linux":
        pytest.skip("it takes Linux's namespaces")
    return run


def refused(done, *words):
    assert done.returncode == 2, done.stdout + done.stderr
    assert all(word in done.stderr for word in words), done.stderr


def test_a_run_that_fills_its_disk_says_so_and_keeps_what_it_measured(tmp_path, shell):
    refused(shell("benchdesk time --runs 9999 --out small/a.benrun -- true"), "a.benrun", "full")
    kept = open_run(tmp_path / "left/a.benrun")
    assert set(statuses(kept, "program")) == {"ok"}
    assert kept.facts["state"] in ("failed", "interrupted")


@pytest.mark.parametrize(("spoil", "cause"), [(FILL, "full"), (FREEZE, READ_ONLY)])
def test_a_run_that_cannot_begin_leaves_no_file_in_the_way(tmp_path, shell, spoil, cause):
    refused(shell(f"{spoil}; benchdesk time --out small/a.benrun -- true"), "a.benrun", cause)
    assert not list((tmp_path / "left").glob("a.*"))


@pytest.mark.parametrize(("spoil", "cause"), [(":", FULL), (FREEZE, READ_ONLY)])
def test_a_cache_that_cannot_be_written_is_no_failure_of_the_engine(tmp_path, shell, spoil, cause):
    write(tmp_path, {"data.nt": TRIPLES})
    benchmark(tmp_path, ["oxigraph"], [{"load": "data.nt"}])
    script = f"{spoil}; BENCHDESK_HOME=small benchdesk run test.ben --out a.benrun"
    refused(shell(script), "cache", cause)
    assert not open_run(tmp_path / "a.benrun").measurements
    assert not list((tmp_path / "left").glob("cache/*"))


def test_output_that_a_full_scratch_folder_cuts_short_is_no_answer(tmp_path, shell):
    # Cut anywhere, this would be read as a hierarchy in which the rest is unsatisfiable.
    names = [f"<a:{'c' * 200}{n}>" for n in range(300)]
    declared = "".join(f"SubClassOf({name} <a:top>)\n" for name in names)
    tree = "owl:Thing\n\t<a:top>\n" + "".join(f"\t\t{name}\n" for name in names)
    script = 'head -c 100000 /dev/zero > "$1.own"; cat tree > "$1"; exit 0'
    write(tmp_path, {"in.ofn": f"Ontology({declared})", "tree": tree, "go": script})
    engine = {"name": "p", "kind": "program", "command": ["sh", "go", "$output", "$input"]}
    engine |= {"taxonomy": "text", "syntaxes": "functional", "tasks": "classify"}
    benchmark(tmp_path, [engine], [{"load": "in.ofn"}, "classify"])
    done = shell("TMPDIR=$PWD/small benchdesk run test.ben --out a.benrun")
    classified = open_run(tmp_path / "a.benrun").measurements[1]
    assert classified.status == "error", done.stdout
    assert FULL in classified.message


def test_a_scratch_folder_that_has_gone_ends_the_run_and_blames_no_engine(tmp_path, shell):
    benchmark(tmp_path, [], [{"program": "rm -r small/tmp"}], mode="cold", repetitions=2)
    script = "mkdir small/tmp; TMPDIR=$PWD/small/tmp benchdesk run test.ben --out a.benrun"
    refused(shell(script), "small/tmp", "cannot be written")
    assert statuses(open_run(tmp_path / "a.benrun"), "program") == ["ok"]


@pytest.mark.parametrize(("spoil", "cause"), [(FILL, FULL), (FREEZE, READ_ONLY)])
def test_an_export_or_a_save_that_fails_leaves_the_old_file(tmp_path, shell, spoil, cause):
    run = made(tmp_path, lambda *_: 1).path.name
    save = (
        "import sys, pathlib; from PySide6.QtWidgets import QApplication\n"
        "from benchdesk.gui.document import Document, BenchdeskError\n"
        "document = Document(QApplication([])); document.new()\n"
        "try: document.save(pathlib.Path('small/old'))\n"
        "except BenchdeskError as error: print(error, document.path, file=sys.stderr)"
    )
    done = shell(
        f"echo precious > small/old; {spoil}; {shlex.join([sys.executable, '-c', save])}\n"
        f"benchdesk export {run} --csv small/old"
    )
    refused(done)
    assert [cause in line for line in done.stderr.splitlines()] == [True, True]
    assert {file.name for file in (tmp_path / "left").iterdir()} <= {"old", "filler"}
    assert (tmp_path / "left/old").read_text() == "precious\n"


def test_a_full_disk_behind_the_output_is_not_taken_for_a_regression(tmp_path, shell):
    done = shell(f"{FILL}; benchdesk compare {made(tmp_path, lambda *_: 1).path.name} > small/out")
    assert done.returncode not in (0, 1)
    assert FULL in done.stderr


def test_a_benchmark_runs_and_a_run_opens_from_a_read_only_folder(tmp_path, shell):
    write(tmp_path, {"data.nt": TRIPLES[:1000].rpartition("\n")[0]})
    benchmark(tmp_path, ["oxigraph"], [{"load": "data.nt"}])
    watched = made(tmp_path, lambda *_: 1).path
    with closing(sqlite3.connect(watched)) as database:
        database.execute("PRAGMA journal_mode = WAL")
    done = shell(
        f"cp test.ben data.nt {watched.name} small; {FREEZE}\n"
        "benchdesk run small/test.ben --out a.benrun && benchdesk compare small/*.benrun"
    )
    assert done.returncode == 0, done.stderr
    assert statuses(open_run(tmp_path / "a.benrun"), "oxigraph") == ["ok"]
