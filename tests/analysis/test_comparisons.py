import numpy as np
import pytest
from scipy import stats

from glassbot.analysis.comparisons import ALPHA, compare, holm


@pytest.mark.parametrize("count", [2, 6, 16, 24, 80])
def test_a_comparison_agrees_with_scipy_and_with_counting(count):
    samples, control = np.random.default_rng(count).normal([[0.5], [0]], 1, (2, count))
    interval = stats.ttest_rel(samples, control).confidence_interval(0.95)
    above = np.mean([one > other for one in samples for other in control])
    p = stats.wilcoxon(samples, control).pvalue
    expected = (samples.mean() - control.mean(), *interval, above, p)
    assert compare(samples, control) == pytest.approx(expected)


def test_ties_and_zeros_get_the_exact_test_despite_rounding():
    samples, control = np.array([[9, 3, 26, 4, 7, 5, 20], [8, 2, 26, 5, 5, 3, 19]])
    exact = stats.wilcoxon(samples, control, method=stats.PermutationMethod()).pvalue
    assert compare(samples / 26, control / 26).p == pytest.approx(exact)


@pytest.mark.parametrize("count", [1, 4, 30])
def test_equal_samples_show_nothing(count):
    comparison = compare(np.ones(count), np.ones(count))
    assert (comparison.difference, comparison.a12, comparison.p) == (0, 0.5, 1)


def test_holms_correction_steps_down_and_keeps_the_order():
    assert holm([0.04, 0.01, 0.03, 0.005]) == pytest.approx([0.06, 0.03, 0.06, 0.02])
    assert holm([0.6, 0.7]) == [1, 1]
    assert holm([]) == []


def alarms(random, effects, seeds=16):
    """One study, in which a seed's luck is shared by all variants, and the noise is skewed."""
    luck = random.normal(0, 2, seeds)
    control, *others = (luck + effect + random.exponential(1, seeds) for effect in (0, *effects))
    return np.array(holm([compare(samples, control).p for samples in others])) < ALPHA


def test_a_known_effect_is_found_among_others():
    random = np.random.default_rng(0)
    found = np.mean([alarms(random, [1.5, 0, 0], seeds=24) for _ in range(50)], axis=0)
    assert found[0] >= 0.9
    assert found[1:].max() <= 0.1


def test_false_alarms_come_at_about_the_stated_rate():
    random = np.random.default_rng(1)
    rate = np.mean([alarms(random, [0, 0, 0], seeds=12).any() for _ in range(600)])
    # Three standard errors. Without the correction it would be about 0.11.
    assert rate == pytest.approx(ALPHA, abs=0.027)
