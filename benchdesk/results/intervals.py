"""Ratios of times with their confidence intervals. docs/statistics.md gives the reasons.

Times come as matrices: a row for each thing timed, a column for each repetition, and NaN where
there is no time.
"""

from typing import NamedTuple

import numpy as np

from benchdesk.results.columns import Array

# The chances of calling equal engines different: overall, and in any row of the table. What
# remains of 5% is for "repeat until", which tends to stop when the spread happens to be small.
OVERALL_RISK = 0.02
ROWS_RISK = 0.02
# With fewer launches, pairing them loses more degrees of freedom than it removes drift.
LEAST_PAIRS = 6


class Ratios(NamedTuple):
    value: Array
    low: Array  # NaN where there are too few launches
    high: Array


def quantiles(times: Array, *shares: float) -> list[Array]:
    """Along the last axis. np.nanquantile does the same, but one row at a time."""
    ordered = np.sort(times, axis=-1)
    last = np.maximum(np.count_nonzero(~np.isnan(times), axis=-1) - 1, 0)[..., None]
    found = []
    for share in shares:
        place = last * share
        below, above = (
            np.take_along_axis(ordered, near(place).astype(int), -1) for near in (np.floor, np.ceil)
        )
        found.append((below + (above - below) * (place % 1))[..., 0])
    return found


def by_launch(times: Array, starts: Array) -> Array:
    """The median logarithm of each launch. `starts` has the first column of each."""
    logs = np.log(times)
    sizes = np.diff(starts, append=times.shape[1])
    launches = np.empty((len(times), len(starts)))
    for size in np.unique(sizes):
        alike = sizes == size
        (launches[:, alike],) = quantiles(logs[:, starts[alike, None] + np.arange(size)], 0.5)
    return launches


def _mean(values: Array) -> tuple[Array, Array, Array]:
    """Of each row: the mean, its variance, and the degrees of freedom of that."""
    count = np.count_nonzero(~np.isnan(values), axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = np.nansum(values, axis=1) / count
        variance = np.nansum((values - mean[:, None]) ** 2, axis=1) / (count - 1) / count
    return mean, variance, count - 1


def _interval(mean: Array, variance: Array, freedom: Array, risk: float) -> Ratios:
    half = np.full(len(mean), np.nan)
    # Launches that are exactly alike tell of a coarse clock, and nothing of the spread.
    known = variance > 1e-24
    if known.any():
        from scipy.special import stdtrit

        # Each quantile is a numerical search, so rows share them. Rounding down only widens.
        distinct, which = np.unique(np.floor(freedom[known] * 20 + 1e-6) / 20, return_inverse=True)
        half[known] = stdtrit(distinct, 1 - risk / 2)[which] * np.sqrt(variance[known])
    with np.errstate(over="ignore"):
        return Ratios(np.exp(mean), np.exp(mean - half), np.exp(mean + half))


def level(launches: Array, risk: float) -> Ratios:
    """The geometric mean of each row of `by_launch`."""
    return _interval(*_mean(launches), risk)


def ratios(ours: Array, theirs: Array, risk: float, *, together: bool) -> Ratios:
    """Of two results of `by_launch`. `together` says that they took turns, launch by launch."""
    if together and ours.shape[1] >= LEAST_PAIRS:
        return level(ours - theirs, risk)
    (mean, variance, freedom), (other, its_variance, its_freedom) = _mean(ours), _mean(theirs)
    total = variance + its_variance
    with np.errstate(invalid="ignore", divide="ignore"):
        welch = total**2 / (variance**2 / freedom + its_variance**2 / its_freedom)
    return _interval(mean - other, total, welch, risk)
