import itertools

import pytest

from tdbench.bench.timing import frames_per_second


def test_warm_up_is_left_out():
    costs, spent = itertools.chain([1.0], itertools.repeat(0.04)), []
    assert frames_per_second(lambda frame: spent.append(next(costs)), [0], lambda: sum(spent)) == pytest.approx(25)
