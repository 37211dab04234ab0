import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from profiling.core.totals.sums import order_by

numbers = st.sampled_from([0, 1, 2, 2**20, 2**31 - 1])


@given(st.lists(st.tuples(numbers, numbers, numbers, numbers), max_size=20))
def test_rows_are_sorted_stably_even_when_their_keys_do_not_fit_one_number(rows):
    keys = list(np.array(rows, np.int32).reshape(-1, 4).T)
    assert order_by(keys).tolist() == sorted(range(len(rows)), key=rows.__getitem__)
