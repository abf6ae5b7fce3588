import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.config.repository import RepoConfig, parse_config
from bot.errors import UserError


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "---\n", "labels:\nignore:\n"])
def test_an_empty_file_means_the_defaults(text):
    assert parse_config(text) == RepoConfig()


def test_other_spellings_mean_the_same():
    typed = "Dry-Run: Yes\r\n\r\ncomments: NEVER\r\nlabels:\r\n  product_design: 1.10\r\ntasks: off\r\n"
    clean = "dry_run: true\ncomments: never\nlabels: {product-design: '1.10'}\ntasks: {enabled: false}"

    assert parse_config(typed) == parse_config(clean)


def test_spaces_pasted_from_a_web_page_are_spaces():
    assert parse_config("\u200bthresholds:\n\xa0\xa0high:\xa090\xa0").thresholds.high == 90


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dry_run: true\ncomments: sometimes", "line 2: comments: Input should be 'always', 'uncertain' or 'never'"),
        ("\nthresholds:\n  high: 50", "line 2: thresholds: medium (60) must not be above high (50)"),
        ("labels:\n  research: x\n  migration: X", "line 1: labels: each type needs a label of its own"),
        ("dry_run: true\ndry_run: false", 'line 2: "dry_run" is set twice'),
        ("ignore:\n\tlabels: x", "line 2: YAML allows no tabs"),
        ("ignore:\n  authors: [@sam]", "line 2: put a value that starts with @"),
        ("dry_run:true\ncomments: never", "line 2: check the indentation"),
        ("coments: never\nthresholds: {high: 90%}", '"comments"?\nline 2: thresholds.high must be a whole number'),
        ("- dry_run", 'line 1: the file must hold "key: value" lines'),
        ("a: &a [*a]", "nested deeper"),
        ("a: " + "[" * 5000, "not readable"),
        ("#" * 100_001, "longer than"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_names_its_line_and_cause(text, message):
    with pytest.raises(UserError) as refusal:
        parse_config(text)

    assert message in str(refusal.value)


@given(st.lists(st.sampled_from([*RepoConfig.model_fields, *":\n -[]{}?&*!'1\0", ": ", "\n  ", "high"])).map("".join))
def test_any_text_gives_a_config_or_a_message(text):
    try:
        assert isinstance(parse_config(text), RepoConfig)
    except UserError as error:
        assert str(error).startswith(("line ", "the file"))
