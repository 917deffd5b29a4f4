"""The map onto the raters' scale, against its definition."""

import numpy as np
import pytest

from bundong import stats


def by_definition(x, y, new):
    slope = y.std() / x.std() if x.std() > 1e-9 else 1
    return np.clip(y.mean() + slope * (new - x.mean()), 1, 5)


@pytest.mark.parametrize("seed", range(20))
def test_each_script_is_mapped_by_the_fit_to_the_others(seed):
    rng = np.random.default_rng(seed)
    x = rng.choice([4.0, 5.0, 3.0], 8, p=[0.8, 0.1, 0.1])  # often constant, or constant but for one
    y = rng.integers(3, 16, 8) / 3
    line, mapped = stats.rescale([*x, 2, np.nan], [*y, np.nan, 3], (1, 5))
    expected = [by_definition(np.delete(x, at), np.delete(y, at), x[at]) for at in range(8)]
    assert list(mapped[:9]) == pytest.approx([*expected, by_definition(x, y, 2)])
    assert np.isnan(mapped[9]) and line.applied([4.5], (1, 5)) == pytest.approx(by_definition(x, y, 4.5))


def test_two_scripts_give_no_map():
    line, mapped = stats.rescale([1, 2, 3], [1, 2, np.nan], (1, 5))
    assert line is None and np.isnan(mapped).all()
