"""Random edits, for property tests."""

from benchdesk.plan import editing
from benchdesk.plan.kinds import KINDS
from benchdesk.plan.model import Step, walk

SIMPLE = ("delete", "move_up", "move_down", "indent", "outdent", "duplicate", "unwrap", "toggle")


def random_edit(pick, steps):
    paths = [path for path, _ in walk(steps)]
    name = pick.choice([*SIMPLE, "insert", "move", "wrap", "value", "kind"]) if paths else "insert"
    loops = [(), *(path for path, step in walk(steps) if editing.is_loop(step))]
    loop = pick.choice(loops)
    place = (*loop, pick.randint(0, len(editing.body(steps, loop))))
    if name == "insert":
        return name, editing.insert(steps, place, [editing.new_step(pick.choice(list(KINDS)), [])])
    chosen = pick.sample(paths, pick.randint(1, min(2, len(paths))))
    step = editing.at(steps, chosen[0])
    if name == "move":
        return name, editing.move(steps, chosen, place)
    if name == "wrap":
        return name, editing.wrap(steps, chosen, Step("repeat", {"repeat": "2"}))
    if name == "value":
        field = pick.choice(list(KINDS[step.kind].fields))
        value = pick.choice(["x", "a: b", "two\nlines", ("a", "b c"), "*.owl"])
        return name, editing.put(steps, chosen[0], editing.with_value(step, field, value))
    if name == "kind":
        kinds = [each for each, kind in KINDS.items() if kind.loop == editing.is_loop(step)]
        return "delete", editing.put(steps, chosen[0], editing.with_kind(step, pick.choice(kinds)))
    return name, getattr(editing, name)(steps, chosen)
