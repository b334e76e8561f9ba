"""A benchmark saved in another folder still names the same files."""

from dataclasses import replace
from pathlib import Path

from benchdesk.engines.kinds.registry import KINDS
from benchdesk.plan.model import Benchmark
from benchdesk.plan.rebasing import Rebaser


def moved(benchmark: Benchmark, path: Path, *, tidy: bool = False) -> Benchmark:
    """With `tidy`, absolute paths become relative too."""
    if benchmark.folder == path.parent and not tidy:
        return replace(benchmark, path=path)
    rebaser = Rebaser(benchmark.folder, path.parent, tidy)
    any_kind = {name: field for kind in KINDS.values() for name, field in kind.fields.items()}
    engines = []
    for ref in benchmark.engines:
        kind = KINDS.get(str(ref.values.get("kind")))
        engines.append(
            replace(ref, values=rebaser.values(ref.values, kind.fields if kind else any_kind))
        )
    return replace(
        benchmark, path=path, engines=tuple(engines), steps=rebaser.steps(benchmark.steps)
    )
