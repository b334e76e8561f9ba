"""The engines of a run that were apps on a phone, and what a reader must know of their figures."""

import json

from benchdesk.results.records import EngineRecord

_DEVICES = {"android": "an Android device", "ios": "an iOS device"}


def device_of(engine: EngineRecord) -> str:
    return _DEVICES.get(str(json.loads(engine.options).get("device")).strip().lower(), "")


def statements(engines: list[EngineRecord]) -> list[str]:
    return [
        f"{engine.name} ran on {device}. Its times and memory are those that the app printed, "
        "and leave out its start."
        for engine in engines
        if (device := device_of(engine))
    ]
