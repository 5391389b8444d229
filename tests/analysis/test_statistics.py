import numpy as np
import pytest
from scipy import stats

from glassbot.analysis.statistics import estimate_mean, estimate_share


@pytest.mark.parametrize("count", [2, 10, 100])
def test_a_means_interval_is_students(count):
    samples = np.random.default_rng(count).normal(3, 2, count)
    interval = stats.ttest_1samp(samples, 0).confidence_interval(0.95)
    assert estimate_mean(samples) == pytest.approx((samples.mean(), *interval))


@pytest.mark.parametrize("ones", [0, 1, 7, 20])
def test_a_shares_interval_is_exact(ones):
    interval = stats.binomtest(ones, 20).proportion_ci(0.95, "exact")
    assert estimate_share(np.arange(20) < ones) == pytest.approx((ones / 20, *interval))


def test_an_interval_stays_within_what_is_possible():
    assert estimate_mean(np.array([0.0, 1.0]), 0, 1) == (0.5, 0, 1)


@pytest.mark.parametrize("estimate", [estimate_mean, estimate_share])
def test_one_sample_gives_no_interval(estimate):
    assert estimate(np.ones(1)) == (1, None, None)
