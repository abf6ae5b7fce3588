import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.classify.result import CodeLocation
from bot.codebase.disclosure import suspects_vulnerability
from bot.codebase.history import History
from bot.codebase.outline import outline
from bot.text.reading import read_issue

PAYMENTS = "shop/billing/payments.py"


def places(found):
    return [(file.path, file.line) for file in found.likely_files]


def test_a_message_is_found_around_its_placeholders_and_across_joined_strings(find):
    found = find("Checkout fails", "```\nPaymentError: Card 4242 was rejected by the issuing bank after 3 tries\n```")
    assert found.errors_found == ("card … was rejected by the issuing bank after … tries",)
    assert places(found) == [(PAYMENTS, 10)]
    assert found.exception_handling_found
    assert not found.stack_trace_verified


def test_a_short_message_quoted_whole_leads_to_the_code_and_not_to_its_test(find):
    assert places(find("No money back", 'It says "Refund window closed".')) == [(PAYMENTS, 15)]


@pytest.mark.parametrize(
    "body",
    [
        "The refund window closed before I could click.",
        'I got "Raises an error when the gateway is on fire"',
        'I got "padding width must stay positive"',
    ],
    ids=["in prose", "from a docstring", "from a dependency"],
)
def test_other_words_are_no_error_message(find, body):
    found = find("It broke", body)
    assert (found.errors_found, found.likely_files) == ((), ())


def test_a_message_that_fits_exactly_hides_a_pattern_that_fits_too(find):
    files = {"a.py": 'raise E("Expected a coupon code for basket")', "b.py": 'raise E(f"Expected a coupon {x} basket")'}
    assert places(find("Crash", "```\nExpected a coupon code for basket\n```", files)) == [("a.py", 1)]


def test_terminal_colours_in_a_pasted_log_hide_no_message(find):
    assert places(find("Crash", "```\n\x1b[1;31mRefund window closed\x1b[0m\n```")) == [(PAYMENTS, 15)]


def test_a_message_of_the_operating_system_points_nowhere(find):
    files = {"a.py": 'raise OSError("No such file or directory")\n'}
    assert find("Crash", "```\nError: No such file or directory\n```", files).errors_found == ()


def test_a_message_in_the_english_texts_is_found(find):
    files = {"locales/en.json": '{\n"a": "Your coupon has expired"\n}', "locales/de.json": '{"a": "Abgelaufen"}'}
    assert places(find("Checkout", 'Shows "Your coupon has expired"', files)) == [("locales/en.json", 2)]


def test_the_innermost_frame_of_our_own_code_comes_first(find):
    trace = """Traceback (most recent call last):
  File "/srv/app/shop/login.py", line 2, in sign_in
  File "C:\\srv\\app\\shop\\billing\\payments.py", line 7, in charge_card
  File "/usr/lib/python3.11/site-packages/requests/utils.py", line 2, in slugify
TimeoutError"""
    found = find("Crash", f"```\n{trace}\n```")
    assert found.stack_trace_verified
    assert places(found) == [(PAYMENTS, 7), ("shop/login.py", 2)]


def test_a_frame_from_an_older_release_leads_to_where_its_function_is_now(find):
    trace = 'File "/venv/lib/python3.12/site-packages/shop/billing/payments.py", line 300, in refund'
    assert places(find("Crash", trace)) == [(PAYMENTS, 14)]


@pytest.mark.parametrize(
    "frame",
    [
        'File "/home/me/project/utils.py", line 2, in helper',
        'File "/home/me/login.py", line 1, in main',
        'File "/srv/shop/login.py", line 900, in gone',
        "at leftPad (/app/node_modules/left/index.js:2:3)",
    ],
)
def test_a_frame_that_only_shares_a_file_name_is_not_verified(find, frame):
    found = find("Crash", f"```\n{frame}\n```")
    assert (found.stack_trace_verified, found.likely_files) == (False, ())


@pytest.mark.parametrize(
    ("path", "source", "frame"),
    [
        (
            "src/main/java/com/acme/Cart.java",
            "class Cart {\n  public int total(List<Item> items) throws Oops {\n    return 1;\n  }\n}",
            "\tat com.acme.Cart.total(Cart.java:3)",
        ),
        (
            "src/cart.ts",
            "class Cart {\n  async total(n: number): Promise<number> {\n    go();\n}}",
            "at async Cart.total (/app/src/cart.ts:3:9)",
        ),
        ("src/cart.js", "\nfunction total() {\n  go();\n}", "at total (webpack:///./src/cart.js:3:9)"),
        (
            "store/cart.go",
            "package store\nfunc (c *Cart) Total() int {\n\treturn 1\n}",
            "\t/home/ci/shop/store/cart.go:3 +0x1d",
        ),
        ("app/models/cart.rb", "class Cart\n  def total\n    1\n  end\nend", "/srv/app/models/cart.rb:3:in `total'"),
        ("src/cart.rs", "\npub fn total() {\n    panic!()\n}", "thread 'main' panicked at src/cart.rs:3:5:"),
        (
            "Shop/Cart.cs",
            "class Cart {\n  public int Total() {\n    Go();\n}}",
            "at Shop.Cart.Total() in C:\\w\\Shop\\Cart.cs:line 3",
        ),
        ("shop/Cart.php", "<?php\nfunction total() {\n  go();\n}", "#0 /var/www/shop/Cart.php(3): total()"),
    ],
)
def test_frames_of_other_languages(find, path, source, frame):
    found = find("Crash", f"```\n{frame}\n```", {path: source})
    assert found.stack_trace_verified
    assert places(found) == [(path, 3)]


@pytest.mark.parametrize(
    ("title", "body", "likely"),
    [
        ("CartBadge shows the wrong number", "", [("web/src/CartBadge.tsx", 3)]),
        ("Speed up `charge_card()`", "", [(PAYMENTS, 5)]),
        ("Wrong total", "See billing/payments.py.", [(PAYMENTS, None)]),
        ("Wrong total", "https://github.com/acme/shop/blob/main/shop/login.py#L2", [("shop/login.py", 2)]),
        ("Login is slow", "", []),
        ("Billing is wrong", "", []),
        ("Payment gateway times out", "", []),
        ("load_settings ignores the environment", "", []),
        ("Wrong total", "I called `slugify` first.", []),
    ],
)
def test_a_component_exists_but_a_file_is_likely_only_when_singled_out(find, title, body, likely):
    found = find(title, body)
    assert found.component_found
    assert places(found) == likely


def test_a_component_that_does_not_exist_differs_from_none_being_named(find):
    assert find("Add a wishlist").component_found is False
    assert find("It does not work").component_found is None


def test_at_most_three_files(find):
    files = {f"shop/part{n}.py": "pass\n" for n in range(6)}
    assert len(find("Tidy up", " ".join(files), files).likely_files) == 3


@pytest.mark.parametrize(
    ("history", "relevant"),
    [
        (History(frozenset({PAYMENTS})), True),
        (History(is_complete=True, is_all_new=True), True),
        (History(frozenset({"shop/login.py"}), is_complete=True), False),
        (History(frozenset({"shop/login.py"})), None),
    ],
)
def test_history_is_denied_only_when_all_of_it_is_known(find, history, relevant):
    assert find("PaymentGateway is slow", history=history).git_history_relevant is relevant


def test_project_docs_that_name_the_subject(find):
    files = {
        ".maister/docs/INDEX.md": "# Docs",
        ".maister/docs/standards/api.md": "# Pagination",
        ".maister/docs/standards/css.md": "# Colours",
        ".maister/docs/project/roadmap.md": "- Wishlists for guests",
    }
    assert find("Add pagination to the wishlist", files=files).project_docs == (
        ".maister/docs/INDEX.md",
        ".maister/docs/project/roadmap.md",
        ".maister/docs/standards/api.md",
    )


def test_line_endings_and_a_byte_order_mark_move_no_line(find):
    files = {"a.py": "\ufeffdef first_one():\r\n    pass\r\ndef second_one():\r\n    pass".encode(), "b.py": b"\xff\0"}
    assert find("first_one and second_one", files=files).components == ("first_one", "second_one")
    assert find("second_one is slow", files=files).likely_files == (CodeLocation("a.py", 3),)


@pytest.mark.parametrize(
    ("title", "suspected"),
    [
        ("SQL injection in the search box", True),
        ("I can see another user's orders", True),
        ("The API token is leaked in the logs", True),
        ("Admin page opens without logging in", True),
        ("heap-buffer-overflow in the parser", True),
        ("Memory leak in the parser", False),
        ("Use dependency injection for the mailer", False),
    ],
)
def test_suspected_vulnerabilities(title, suspected):
    assert suspects_vulnerability(read_issue(title, "")) is suspected


PIECES = [
    '"',
    "'",
    "`",
    "\n",
    " ",
    "/",
    "\\",
    ".py",
    ":3",
    "(",
    ")",
    "{",
    "}",
    "def ",
    "raise ",
    "at ",
    "File ",
    "shop",
    "İ",
    "\0",
]
scraps = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=30).map("".join)


@given(scraps)
def test_any_source_gives_lines_that_it_has(source):
    if found := outline("a.js", source):
        assert all(1 <= line <= found.lines for _, line in (*found.definitions, *found.messages))


@given(scraps, scraps)
def test_any_issue_gives_only_files_that_exist(find, shop_files, title, body):
    assert {file.path for file in find(title, body).likely_files} <= set(shop_files)
