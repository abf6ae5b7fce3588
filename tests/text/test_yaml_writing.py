import yaml
from hypothesis import given
from hypothesis import strategies as st

from bot.text.yaml_writing import dump

TEXT = st.text() | st.sampled_from(["no", "null", "1.0", "", "- a", "a: b", "#1", "~", "2024-01-01", "a\nb"])
SCALARS = TEXT | st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False)
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(TEXT, inner, max_size=4))


@given(st.dictionaries(TEXT, VALUES, max_size=4))
def test_a_record_reads_back_as_it_was(record):
    assert yaml.safe_load(dump(record)) == record


def test_it_is_in_block_style_and_in_order():
    record = {"type": "é", "flags": ["AUTH", "no"], "team": [], "gate": {"passed": True, "at": None}}
    assert dump(record) == "type: é\nflags:\n- AUTH\n- 'no'\nteam: []\ngate:\n  passed: true\n  at: null\n"
