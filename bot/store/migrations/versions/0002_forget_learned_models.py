"""Forget learned models, whose features have changed. The decisions and labels that they came from stay."""

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.execute("DELETE FROM learned_models")
