"""Write docs/reference.md from the declarations: `python -m tests.tools.reference`."""

from pathlib import Path

from benchdesk.engines.kinds.registry import KINDS as ENGINES
from benchdesk.plan.kinds import DISABLED, EXPECT, KINDS, LABEL, TIMEOUT
from benchdesk.plan.settings import SETTINGS

FILE = Path(__file__).parents[2] / "docs" / "reference.md"


def cell(text):
    return text.replace("|", "\\|").replace("*", "\\*").replace("<", "\\<")


def table(fields):
    yield from ("| Key | Default | Meaning |", "|---|---|---|")
    for field in fields:
        default = field.default if isinstance(field.default, str) else " ".join(field.default)
        default = "required" if field.required else f"`{default}`" if default else ""
        choices = f" One of {', '.join(f'`{each}`' for each in field.choices)}." * bool(
            field.choices
        )
        yield f"| `{field.name}` | {default} | {cell(field.help or field.title)}{choices} |"
    yield ""


def lines():
    yield from ("# Reference", "", "Generated from the declarations in the code.", "")
    yield from ("## Settings", "", *table(SETTINGS.values()), "## Steps", "")
    yield from ("| Step | In the window | Does | Takes |", "|---|---|---|---|")
    for kind in KINDS.values():
        takes = cell(kind.argument.help) if kind.argument else ""
        yield f"| `{kind.name}` | {kind.title} | {cell(kind.help)} | {takes} |"
    yield from ("", "Every timed step also takes:", "", *table((LABEL, TIMEOUT, DISABLED)))
    yield from ("Every step that has an answer also takes:", "", *table([EXPECT]))
    for kind in KINDS.values():
        if more := [each for each in kind.own_fields if each is not kind.argument]:
            yield from (f"`{kind.name}` also takes:", "", *table(more))
    yield from ("## Kinds of engine", "", "Every engine takes:", "")
    yield from table(ENGINES["none"].fields.values())
    for kind in ENGINES.values():
        yield from (f"### `{kind.name}`", "", kind.help, "")
        if kind.own_fields:
            yield from table(kind.own_fields)


def text():
    return "\n".join(lines())


if __name__ == "__main__":
    FILE.write_text(text())
