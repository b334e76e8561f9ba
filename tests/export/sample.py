"""A run that has something for every plot, and names that try to be more than text."""

from tests.results.made import made

HOSTILE = "=1+1 `touch pwned` '\" </script><b> %n$x_y^2 | [&] \\"
NAMES = ["old", "new", HOSTILE]


def sample(folder, **facts):
    def outcome(name, action, repetition):
        if (name, action.input, action.task) == (HOSTILE, "in1.ttl", "optimise"):
            return "timeout"
        wrong = (name, action.input, action.label) == (HOSTILE, "in2.ttl", "after")
        time = action.loaded_bytes / 1e5 * {"old": 2, "new": 1, HOSTILE: 5}[name]
        return time / (10 if action.label == "after" else 1), "false" if wrong else "true"

    tasks = ("load", "query before", "optimise", "query after")
    return made(folder, outcome, NAMES, 4, tasks, name=HOSTILE, **facts)
