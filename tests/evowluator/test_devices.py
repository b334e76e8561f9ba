"""Apps on phones, against stand-ins for adb and xcodebuild."""

import json
import os
import sys

import pytest

from benchdesk.engines.adapters.devices import LAUNCHER
from benchdesk.results.cautions import cautions
from benchdesk.results.comparison import compare
from benchdesk.run.job import open_job
from tests.evowluator.made import AT_THE_SEASIDE, HOTELS, SEASIDE, executable, figures, table_text
from tests.support import benchmark, of, run, write

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are scripts")
ANDROID = {"name": "phone", "preset": "android", "package": "org.mini", "log-tag": "Mini"}
IOS = {
    "name": "phone",
    "preset": "ios",
    "project": "M.xcodeproj",
    "scheme": "M",
    "device-name": "Al’s",
}
PHASES = "Resource parsing: 1 ms\nRequest parsing: 2 ms\nReasoner initialization: 4 ms\n"
PRINTED = (
    "Reasoning: 8 ms\nMemory: 5000000 B\nEnergy sampling interval: 500 ms\nEnergy samples: 1;3.5\n"
)
NOTING = """import json, os, subprocess, sys
here = os.path.dirname(sys.argv[0])
with open(f"{here}/calls", "a") as calls:
    print(json.dumps([os.path.basename(sys.argv[0]), *sys.argv[1:]]), file=calls)
"""
# The line that starts the app goes through a real shell, as it does on a device.
ADB = f"""{NOTING}
if "list packages" in sys.argv[-1] and os.path.exists(f"{{here}}/installed"):
    print("package:{LAUNCHER}")
if "am instrument" in sys.argv[-1]:
    subprocess.run(["/bin/sh", "-c", sys.argv[-1]], cwd=here)
"""
PRINTING = """print(open(f"{here}/log").read() * ("-c" not in sys.argv))"""


@pytest.fixture
def phone(tmp_path, monkeypatch):
    folder = tmp_path / "bin"
    for name, code in {"adb": ADB, "am": NOTING, "logcat": NOTING + PRINTING}.items():
        executable(folder / name, code)
    executable(folder / "xcodebuild", NOTING + PRINTING)
    write(folder, {"installed": "", "log": PHASES + PRINTED})
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    return folder


def calls(phone, name):
    every = map(json.loads, (phone / "calls").read_text().splitlines())
    return [words[1:] for words in every if words[0] == name]


def test_android_is_called_as_evowluator_calls_it_and_the_figures_are_the_devices(tmp_path, phone):
    write(phone, {"log": PHASES + PRINTED + table_text(AT_THE_SEASIDE)})
    result = run(tmp_path, [ANDROID, "rustdl"], [{"load": HOTELS}, {"match": SEASIDE}])
    resource, request = (f"/sdcard/evowluator/{name}.owl" for name in ("hotels", "seaside"))
    *_, first, second, line, third, fourth = calls(phone, "adb")
    assert [first[::2], second[::2]] == [["push", resource], ["push", request]]
    assert line == [
        "shell",
        "-x",
        'logcat -c;am instrument -w -e "target" "org.mini" -e "args" "task:matchmaking '
        f'resource:{resource} request:{request}" {LAUNCHER}/.Launcher;am force-stop org.mini;'
        "am kill org.mini;logcat -v raw -d -s Mini",
    ]
    assert [third[2], fourth[2]] == [f"rm {resource}", f"rm {request}"]
    (match,) = of(result, "phone", "match")
    assert (match.wall_s, match.cpu_s, match.peak_bytes) == (pytest.approx(0.015), None, 5000000)
    assert (figures(result, match)["initialisation_s"], result.verdict(match)) == (0.004, "correct")
    assert figures(result, match)["energy_score"] == 2.25
    assert any(
        "phone ran on an Android device" in each for each in cautions(compare([result.path]))
    )


@pytest.mark.parametrize("dialect", ["master", "dev"])
def test_a_files_name_stays_text_in_the_devices_shell(tmp_path, phone, dialect):
    name = 'a";>made;"`>made`$(>made)\'&*.owl'
    write(tmp_path, {f"data/{name}": HOTELS.read_text(), "data/b c.owl": HOTELS.read_text()})
    prefix = "01-04 12:00:00.000  4711  4712 I Mini    : " * (dialect == "master")
    lines = ("Parsing: 3 ms", "Reasoning: 2 ms", "The ontology is not consistent.")
    write(phone, {"log": "".join(f"{prefix}{line}\r\n" for line in lines)})
    steps = [{"for-each": "data", "steps": ["reset", {"load": "$file"}, "consistency"]}]
    result = run(tmp_path, [ANDROID | {"dialect": dialect}], steps)
    odd, spaced = of(result, "phone", "consistency")
    assert (odd.answer, odd.wall_s, odd.peak_bytes) == ("false", pytest.approx(0.005), None)
    assert not (phone / "made").exists()
    given = [words[7].partition("resource:")[2] for words in calls(phone, "am") if words[2:]]
    if dialect == "master":
        assert given == [name] and "several words" in spaced.message
    else:
        assert given[1] == "/sdcard/evowluator/b_c.owl" and spaced.status == "ok"


def test_the_launcher_is_installed_if_it_is_lacking_and_silence_is_an_error(tmp_path, phone):
    (phone / "installed").unlink()
    write(phone, {"log": "--------- beginning of main\n"})
    engines = [ANDROID, ANDROID | {"name": "equipped", "launcher": "l.apk"}]
    result = run(tmp_path, engines, [{"load": HOTELS}, "classify"])
    assert "lacks evOWLuator's launcher" in of(result, "phone")[0].message
    assert ["install", str(tmp_path / "l.apk")] in calls(phone, "adb")
    silent = of(result, "equipped")[1]
    assert (silent.status, silent.wall_s) == ("error", None) and "printed no time" in silent.message


def test_ios_is_built_once_and_then_tested(tmp_path, phone):
    engine = IOS | {"match-as": "T/C/testMatch"}
    result = run(tmp_path, [engine], [{"load": HOTELS}, {"match": SEASIDE}], repetitions=2)
    common = ["-project", str(tmp_path / "M.xcodeproj"), "-scheme", "M"]
    common += ["-destination", "platform=iOS,name=Al’s"]
    test = ["-only-testing:T/C/testMatch", "test-without-building"]
    test += ["RESOURCE=hotels.owl", "REQUEST=seaside.owl"]
    assert calls(phone, "xcodebuild") == [[*common, "build-for-testing"], *[common + test] * 2]
    assert [m.wall_s for m in of(result, "phone", "match")] == [pytest.approx(0.015)] * 2


@pytest.mark.parametrize(
    ("engine", "message"),
    [
        ("android", "Android package is not filled in"),
        (ANDROID | {"package": "a;b"}, "will not do for package"),
        (ANDROID | {"log-tag": "a b"}, "will not do for log-tag"),
        (IOS, "It has no task"),
    ],
)
def test_a_device_that_is_not_fully_described_blocks_the_run(tmp_path, engine, message):
    job = open_job(benchmark(tmp_path, [engine], [{"load": HOTELS}, "classify"]))
    assert message in job.errors[0].message
