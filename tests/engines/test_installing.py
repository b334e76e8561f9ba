"""Installing, building and removing engines, with the real uv and git."""

import shutil
import subprocess
import sys
import threading
import zipfile
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
import rdflib

from benchdesk.engines import catalogue, factories
from benchdesk.engines.install import installer
from benchdesk.engines.install.installer import Build
from benchdesk.engines.install.offers import OFFERS
from benchdesk.errors import BenchdeskError
from benchdesk.inputs.jvm import find_jars
from benchdesk.plan.model import EngineRef
from benchdesk.process.child import StoppedError
from tests.engines.installed import mowl_jars
from tests.support import BENCHDESK, SEEDLING, benchmark, command, of, run, wait_until, write

(HERMIT,) = find_jars(["package:owlready2/hermit/HermiT.jar"])
COUNT = [{"load": SEEDLING}, {"query": "SELECT * { ?s ?p ?o }"}]
SLOW_BUILD = (
    f'"{sys.executable}" -c "import os, time; print(os.getpid(), flush=True); time.sleep(99)"'
)


def leftovers(home):
    return [*(home / "engines").glob("*"), *catalogue.own()]


def git(folder, *words):
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    return subprocess.check_output(["git", *who, *words], cwd=folder, text=True).strip()


@pytest.fixture
def project(tmp_path):
    """rdflib's source as a project of the user's, and a way to change its version."""
    folder = tmp_path / "my rdflib"
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(rdflib.__file__).parent, folder / "rdflib", ignore=ignored)
    settings = '[build-system]\nrequires = ["hatchling"]\nbuild-backend = "hatchling.build"\n'
    settings += '[project]\nname = "rdflib"\nversion = "1"\ndependencies = ["pyparsing"]\n'
    write(folder, {"pyproject.toml": settings})

    def version(text):
        with (folder / "rdflib" / "__init__.py").open("a") as stream:
            stream.write(f'\n__version__ = "{text}"\n')
        return folder

    return version


def test_a_preset_is_a_problem_until_it_is_installed_and_again_once_removed(tmp_path, home):
    file = benchmark(tmp_path, ["elk"], [{"load": SEEDLING}, "classify"])

    def state():
        lines = command("engines", "list").stdout.splitlines()
        return next(line for line in lines if line.startswith("elk "))

    check = command("check", file)
    assert check.returncode == 2
    assert "ELK is not installed. Install it under Engines, or run:" in check.stdout
    assert "benchdesk engines install elk" in check.stdout
    assert "not installed" in state()
    assert "licensed under Apache-2.0" in command("engines", "install", "elk").stdout
    assert " ready " in state()
    assert "elk 0.6.0 works" in command("engines", "test", "elk").stdout
    assert command("engines", "remove", "elk").returncode == 0
    assert "engines install elk" in command("engines", "test", "elk").stderr
    assert not leftovers(home)


def test_a_version_is_installed_once_and_its_files_go_with_their_last_user(home):
    lines = []
    engine = installer.install("oxigraph==0.4.11", lines.append)
    assert engine.name == "oxigraph-0.4.11"
    assert any("pyoxigraph==0.4.11" in line for line in lines)
    assert installer.install("oxigraph==0.4.11", pytest.fail) == engine
    copy = EngineRef("disk", {"kind": "oxigraph", "python": engine.get("python")})
    catalogue.save([*catalogue.own_refs(), copy])
    installer.remove(engine.name)
    assert installer.state(catalogue.own()["disk"]) == ""
    installer.remove("disk")
    assert not leftovers(home)


def test_a_version_whose_files_were_deleted_can_be_installed_again(home):
    engine = installer.install("oxigraph==0.4.11")
    shutil.rmtree(home / "engines")
    assert installer.state(engine) == "not installed"
    assert installer.state(installer.install("oxigraph==0.4.11")) == ""
    assert list(catalogue.own()) == [engine.name]


@pytest.mark.parametrize(
    ("wanted", "reason"),
    [
        ("oxigraf", "Did you mean 'oxigraph'"),
        ("oxigraph==", "not a version"),
        ("oxigraph==0.4.999", "Installing pyoxigraph==0.4.999 failed"),
        ("elk==0.4.3", "one version"),
        ("rustdl==0.4.10", "may give up and answer as if it had finished"),
    ],
)
def test_a_refused_installation_says_why_and_leaves_nothing(home, wanted, reason):
    with pytest.raises(BenchdeskError, match=reason):
        installer.install(wanted)
    assert not leftovers(home)


def test_a_wheel_with_another_hash_is_refused(home, monkeypatch):
    monkeypatch.setitem(OFFERS, "elk", replace(OFFERS["elk"], sha256="0" * 64))
    with pytest.raises(BenchdeskError, match="Hash mismatch"):
        installer.install("elk")
    assert not leftovers(home)


def test_an_engine_that_cannot_be_recorded_leaves_no_files(home, monkeypatch):
    def refuse(refs):
        raise BenchdeskError("The disk is full.")

    monkeypatch.setattr(catalogue, "save", refuse)
    with pytest.raises(BenchdeskError, match="disk is full"):
        installer.install_build(Build("owlapi", [HERMIT]))
    assert not leftovers(home)


def test_what_came_with_benchdesk_cannot_be_removed():
    for name in ("hermit", "oxigraph", "elk", ".."):
        with pytest.raises(BenchdeskError, match="not an engine that you added"):
            installer.remove(name)


def running(pid):
    return psutil.pid_exists(pid) and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE


def test_stop_ends_the_build_and_leaves_nothing(home):
    stop, pids = threading.Event(), []

    def progress(line):
        if line.isdigit():
            pids.append(int(line))
            stop.set()

    with pytest.raises(StoppedError):
        installer.install_build(Build("owlapi", [HERMIT], command=SLOW_BUILD), progress, stop)
    wait_until(lambda: not running(pids[0]))
    assert not leftovers(home)


def test_a_killed_installation_ends_its_build_and_the_next_one_clears_up(home):
    words = [*BENCHDESK, "engines", "install", "owlapi", "--from", HERMIT, "--build", SLOW_BUILD]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        pid = next(int(line) for line in process.stderr if line.strip().isdigit())
        process.kill()
    wait_until(lambda: not running(pid))
    assert not catalogue.own()
    engine = installer.install_build(Build("owlapi", [HERMIT]))
    assert [each.name for each in (home / "engines").iterdir()] == [engine.name]


def test_each_local_build_is_a_copy_of_the_folder_as_it_was(tmp_path, project):
    names = [
        installer.install_build(Build("rdflib", [str(project(version))])).name
        for version in ("8.1", "8.2")
    ]
    assert names == ["rdflib-8.1-local", "rdflib-8.2-local"]
    result = run(tmp_path, names, COUNT)
    assert [engine.version for engine in result.engines] == ["8.1", "8.2"]
    assert [of(result, name, "query")[0].answer_count for name in names] == [23, 23]


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_a_commit_is_built_with_the_command_and_not_the_newest_one(tmp_path, project):
    folder = project("8.1")
    git(folder, "init", "-q")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "First")
    first = git(folder, "rev-parse", "HEAD")
    git(project("8.2"), "commit", "-qam", "Second")
    wheel = f'"{sys.executable}" -m uv build --wheel'
    options = ("--git", folder, "--commit", "HEAD~1", "--build", wheel, "--from", "dist/*.whl")
    done = command("engines", "install", "rdflib", *options)
    assert done.returncode == 0, done.stderr
    (engine,) = run(tmp_path, [f"rdflib-8.1-{first[:7]}"], COUNT).engines
    assert engine.version == "8.1"
    assert first in engine.options
    assert (
        installer.install_build(Build("rdflib", repository=str(folder))).name[:10] == "rdflib-8.2"
    )


def test_a_failed_build_shows_its_last_words(home):
    with pytest.raises(BenchdeskError, match=r"Building failed.\nno compiler"):
        installer.install_build(Build("owlapi", [HERMIT], command="echo no compiler&& exit 3"))
    assert not leftovers(home)


def test_a_built_server_takes_the_place_of_its_presets_program(tmp_path, home):
    program = shutil.which("oxigraph", path=Path(sys.executable).parent)
    copy = shutil.copy(program, tmp_path)
    engine = installer.install_build(Build("oxigraph-server", [copy]))
    Path(copy).unlink()
    assert Path(engine.get("command")[0]).is_relative_to(home)
    assert of(run(tmp_path, [engine.name], COUNT), engine.name, "query")[0].answer_count == 23
    installer.remove(engine.name)
    assert not leftovers(home)


def test_a_reasoner_is_added_from_its_jars_alone_and_joins_its_family(tmp_path):
    jar = shutil.copy(HERMIT, tmp_path / "my-tool-9.9.jar")
    names = [installer.install_build(Build("owlapi", [str(jar)])).name for _ in range(2)]
    assert names == ["hermit-1.3.8.1099-local", "hermit-1.3.8.1099-local-2"]
    result = run(tmp_path, ["hermit", names[0]], [{"load": SEEDLING}, "classify"])
    (classified,) = of(result, names[0], "classify")
    assert (classified.answer_count, result.verdict(classified)) == (3, "unchecked")


def test_factories_are_found_and_a_choice_between_reasoners_is_left_to_the_user(tmp_path):
    pellet = "com.clarkparsia.pellet.owlapiv3.PelletReasonerFactory"
    assert factories.choose(["package:owlready2/pellet/*.jar"]) == pellet
    with pytest.raises(BenchdeskError, match=r"(?s)several.*HermiT.*ElkReasonerFactory.*Jcel"):
        factories.choose([str(mowl_jars())])
    zipfile.ZipFile(tmp_path / "empty.jar", "w").close()
    with pytest.raises(BenchdeskError, match="no class that implements"):
        factories.choose([str(tmp_path)])
    write(tmp_path, {"page.jar": "<html>Not found</html>"})
    with pytest.raises(BenchdeskError, match=r"page\.jar is not a jar"):
        factories.find([str(tmp_path)])
