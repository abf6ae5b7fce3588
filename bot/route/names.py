"""Agents' names, which reach labels and the hand-off workflow's arguments."""

import re

AGENT_NAME = re.compile(r"[^\W_][\w-]{0,39}")


def agent_name(written: str) -> str:
    """The same for "UI/UX Designer" and "ui_ux_designer"."""
    return "-".join(re.findall(r"[^\W_]+", written.lower()))
