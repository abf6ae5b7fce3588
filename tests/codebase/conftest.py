import io
import tarfile

import pytest

from bot.codebase.archive import archive_entries
from bot.codebase.building import build_index
from bot.codebase.history import History
from bot.codebase.index import CodeIndex
from bot.codebase.search import search
from bot.text.reading import read_issue

PAYMENTS = '''\
"""Charging cards. Raises an error when the gateway is on fire."""


class PaymentGateway:
    def charge_card(self, card, amount):
        try:
            return self.send(card, amount)
        except TimeoutError:
            raise PaymentError(
                f"Card {card.last4} was rejected by the issuing "
                f"bank after {self.tries} tries"
            )

    def refund(self, payment):
        raise PaymentError("Refund window closed")
'''
SHOP = {
    "shop/billing/payments.py": PAYMENTS,
    "shop/login.py": "def sign_in(user):\n    return user\n",
    "shop/utils.py": "def slugify(text):\n    return text\n\n\ndef load_settings():\n    pass\n",
    "shop/admin/utils.py": "def load_settings():\n    pass\n",
    "tests/test_payments.py": 'def test_refund():\n    assert error == "Refund window closed"\n',
    "web/src/CartBadge.tsx": "import React from 'react';\n\nexport const CartBadge = ({ n }) => {\n  return n;\n};\n",
    "node_modules/left/index.js": "function leftPad(s) {\n  throw new Error('padding width must stay positive');\n}\n",
}


@pytest.fixture
def shop_files():
    return dict(SHOP)


@pytest.fixture
def tarball():
    def pack(files, *members):
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w:gz") as archive:
            for member in members:
                archive.addfile(member, io.BytesIO(b"x" * member.size))
            for path, text in files.items():
                member, data = tarfile.TarInfo(f"root/{path}"), text if isinstance(text, bytes) else text.encode()
                member.size = len(data)
                archive.addfile(member, io.BytesIO(data))
        packed.seek(0)
        return packed

    return pack


@pytest.fixture
def find(tmp_path, tarball):
    """`find(title, body, files=...)`: what an index of those files says."""

    def index_and_search(title, body="", files=SHOP, history=None):
        build_index(tmp_path / "index", archive_entries(tarball(files)), "abc", history or History())
        index = CodeIndex(tmp_path / "index")
        try:
            return search(index, read_issue(title, body))
        finally:
            index.close()

    return index_and_search
