import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchdesk.results import gate, intervals
from benchdesk.results.cautions import cautions
from benchdesk.results.summary import Cell
from tests.results.made import called_different, compared, made, simulated

SEEDS = st.integers(0, 2**32 - 1)


@given(SEEDS, st.integers(1, 12))
def test_quantiles_are_numpys_whatever_is_missing(seed, width):
    chance = np.random.default_rng(seed)
    times = chance.random((5, width + 1))
    times[:, 1:][chance.random((5, width)) < 0.3] = np.nan
    shares = (0, 0.25, 0.5, 0.95, 1)
    assert np.allclose(intervals.quantiles(times, *shares), np.nanquantile(times, shares, axis=1))


@given(SEEDS, st.integers(2, 9), st.booleans())
def test_intervals_are_scipys_and_turn_over_with_the_baseline(seed, launches, together):
    ours, theirs = np.random.default_rng(seed).normal(0, 0.1, (2, 1, launches))
    found = intervals.ratios(ours, theirs, 0.05, together=together)
    if together and launches >= intervals.LEAST_PAIRS:
        test = stats.ttest_rel(ours[0], theirs[0])
    else:
        test = stats.ttest_ind(ours[0], theirs[0], equal_var=False)
    low, high = test.confidence_interval(0.95)
    assert 1 - 1e-9 <= np.log(found.high / found.low)[0] / (high - low) < 1.15
    assert np.log(found.value[0]) == pytest.approx((low + high) / 2)
    back = intervals.ratios(theirs, ours, 0.05, together=together)
    assert back.high * found.low == pytest.approx(1)


@pytest.mark.parametrize(
    "case",
    [
        {},
        {"drift": 0.05, "spikes": 0.05},
        {"names": "abc", "inputs": 4, "repetitions": 12, "launches": 6, "drift": 0.05},
        {"repeat_until": "8%", "drift": 0.05},
    ],
)
def test_equal_engines_are_seldom_called_different(case):
    assert sum(bool(called_different(simulated(seed, **case))) for seed in range(300)) <= 15


def test_repeat_until_catches_a_slowdown_of_a_tenth():
    runs = [simulated(seed, slowdown=1.1, repeat_until="5%", drift=0.02) for seed in range(100)]
    assert sum(bool(gate.regressions(each, 0.05)) for each in runs) >= 90
    ratios = [pair.overall for each in runs for pair in each.pairs.values()]
    assert max(ratio.high / ratio.value for ratio in ratios) <= 1.05


def test_repeat_until_keeps_to_its_budget():
    run = simulated(0, repeat_until="0.1%", time_budget="30 s")
    assert 27 <= run.study.columns[0].repetitions <= 30


def test_many_repetitions_in_one_process_prove_nothing(tmp_path):
    run = made(tmp_path, lambda name, *_: 1 + (name == "b"), launches=1, each=200)
    (pair,) = compared(run).pairs.values()
    assert (round(pair.overall.value, 1), pair.overall.low, pair.overall.slower) == (2, None, False)


def test_a_percentile_needs_enough_samples(tmp_path):
    tails = {}
    for count in (19, 20, 100):
        run = made(tmp_path, lambda _, __, n: n + 1, "a", launches=1, each=count, noise=0)
        tails[count] = Cell(compared(run).study.columns[0], 0).tail_text
    assert tails == {19: "", 20: "p95 19.1 s", 100: "p95 95.0 s · p99 99.0 s"}


@pytest.mark.parametrize(
    ("time", "facts", "advice"),
    [
        (lambda n: 1, {}, ""),
        (lambda n: 2 - n % 4 / 3, {}, "Add warm-ups"),
        (lambda n: 9 if n == 6 else 1, {}, "outliers"),
        (lambda n: 1, {"other_load": 999}, "The machine was busy"),
    ],
)
def test_what_spoils_times_is_flagged(tmp_path, time, facts, advice):
    run = made(tmp_path, lambda _, __, n: time(n), each=4, **facts)
    assert [advice in each for each in cautions(compared(run))] == [True] * bool(advice)
