"""What a benchmark cannot have if it is spread over machines."""

from benchdesk.errors import BenchdeskError
from benchdesk.run.heading import is_outside
from benchdesk.run.job import Job


def require(job: Job) -> None:
    problems = [
        f"The engine {engine.name} has an SSH host of its own. Remove that."
        if engine.get("ssh")
        else f"All machines would share the server of {engine.name}, and slow each other."
        for engine in job.engines
        if engine.get("ssh") or is_outside(engine)
    ]
    if job.benchmark.get("repeat-until"):
        problems.append("repeat-until needs all inputs in every launch. Set repetitions instead.")
    if job.benchmark.get("on-timeout") == "stop":
        problems.append("With on-timeout: stop, results would depend on which machine is first.")
    if problems:
        raise BenchdeskError(
            "\n".join([f"{job.benchmark.name} cannot run on a cluster.", *problems])
        )
