"""Forget label models that lack the encoder's traits. Each is learned again when its repository gets an issue."""

from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.execute("DELETE FROM learned_models WHERE kind = 'labels'")
