"""What rows are called for a reader, where a step's number or its last file would not tell."""

from pathlib import PureWindowsPath

from benchdesk.results.records import ActionRecord
from benchdesk.results.rows import Rows


def request(rows: Rows, row: int) -> ActionRecord | None:
    """The match for which alone the row's sequence loads its input."""
    sequence = rows.sequence[row] if row < len(rows.steps) else row - len(rows.steps)
    if rows.sizes[sequence] != 2:
        return None
    load, match = (rows.steps[rows.firsts[sequence] + place] for place in (0, 1))
    return match if (load.task, match.task) == ("load", "match") else None


def displayed(rows: Rows, row: int) -> ActionRecord:
    """A load or a total is known by its request, and not by how often its step has come round."""
    action, match = rows[row], request(rows, row)
    if match is None or action is match:
        return action
    first, dash, last = action.step.partition("–")
    step = action.step if "#" in match.step else first.partition("#")[0] + dash + last
    label = ", ".join(filter(None, (action.label, f"for {match.query}")))
    return action._replace(step=step, label=label)


def data_set(rows: Rows, total: int) -> str:
    """All that a sequence loads."""
    loads = [rows.steps[row] for row in rows.members(total) if rows.steps[row].task == "load"]
    if not loads[1:]:
        return rows[total].input
    # A run may come from any system, and this kind of path knows both separators.
    folders = {PureWindowsPath(each.command.removeprefix("load ")).parent for each in loads}
    if len(folders) == 1 and (name := folders.pop().name):
        return f"{name} ({len(loads):,} files)"
    return f"{rows[total].input} and {len(loads) - 1:,} more"
