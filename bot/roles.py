from enum import IntEnum


class Role(IntEnum):
    ANYONE = 0
    AUTHOR = 1  # of the issue at hand
    TRIAGE = 2  # from here up, a maintainer
    WRITE = 3
