"""What a program engine needs beyond the rest if it is an app on a phone."""

import re
from collections.abc import Iterator

from benchdesk.engines.model import Engine
from benchdesk.plan.fields import Field

TASKS = ("consistency", "classify", "match")
FIELDS = (
    Field(
        "device",
        "choice",
        "Device",
        "The reasoner is an app for evOWLuator, and the command is adb or xcodebuild.",
        "none",
        ("none", "android", "ios"),
        runs_code=True,
    ),
    Field("package", "text", "Android package", "That of the reasoner's app.", runs_code=True),
    Field("log-tag", "text", "Android log tag", "The tag under which the app prints its results."),
    Field(
        "launcher",
        "path",
        "Android launcher",
        "The APK of evOWLuator's launcher. It is installed if the device lacks it.",
        runs_code=True,
    ),
    Field("project", "path", "Xcode project", "That with the reasoner's tests.", runs_code=True),
    Field("scheme", "text", "Xcode scheme", "That which holds the tests.", runs_code=True),
    Field("device-name", "text", "iOS device", "Its name, as Xcode shows it."),
)
_REQUIRED = {"android": ("package", "log-tag"), "ios": ("project", "scheme", "device-name")}
# What a form should show at once, by the value of `device`.
ASKED = {
    "android": (*_REQUIRED["android"], "launcher"),
    "ios": (*_REQUIRED["ios"], *(f"{task}-as" for task in TASKS)),
}
_FORMS = {
    "package": r"[A-Za-z]\w*(\.[A-Za-z]\w*)*",
    "log-tag": r"\w[\w.-]*",
    "device-name": "[^,]+",
}


def is_device(engine: Engine) -> bool:
    return "device" in engine.kind.fields and engine.get("device") != "none"


def tasks(engine: Engine) -> set[str]:
    """On iOS, each task is a test that has to be named."""
    return {task for task in TASKS if engine.get("device") != "ios" or engine.get(f"{task}-as")}


def problems(engine: Engine) -> Iterator[tuple[str, str]]:
    fields = engine.kind.fields
    for name in _REQUIRED[engine.get("device")]:
        value = engine.get(name)
        if not value:
            yield f"{fields[name].title} is not filled in.", f"Set {name}."
        elif not re.fullmatch(_FORMS.get(name, ".*"), value, re.ASCII):
            yield f"'{value}' will not do for {name}.", fields[name].help
    if engine.get("protocol") != "evowluator":
        yield "A device speaks evOWLuator's protocol only.", "Set protocol: evowluator."
    if not engine.abilities.tasks - {"load"}:
        fix = "Name each task's test, such as classify-as: Tests/Reasoner/testClassification."
        yield "It has no task.", fix if engine.get("device") == "ios" else "Correct 'tasks'."
