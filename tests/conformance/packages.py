"""The npm packages that package.json pins."""

import os
from pathlib import Path

import orjson
import pytest

MODULES = Path(__file__).parent / "node_modules"
INSTALL = "npm install --prefix tests/conformance --no-package-lock --ignore-scripts"


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def require_packages():
    if not MODULES.is_dir():
        unavailable(f"GitHub's API descriptions are missing: {INSTALL}")


def read_json(path):
    return orjson.loads((MODULES / path).read_bytes())
