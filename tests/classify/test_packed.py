from hypothesis import given
from hypothesis import strategies as st

from bot.classify.packed import Packing


@given(st.lists(st.lists(st.integers(-100_000, 100_000), min_size=3, max_size=3)), st.integers(0, 50))
def test_packed_rows_add_and_scale_by_column(rows, factor):
    packing = Packing(3)
    totals = packing.totals(packing.pack(row) * factor for row in rows)
    assert totals == tuple(sum(row[column] for row in rows) * factor for column in range(3))
