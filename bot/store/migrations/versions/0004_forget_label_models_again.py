"""Forget label models made with another encoder. Each is learned again when its repository gets an issue."""

from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.execute("DELETE FROM learned_models WHERE kind = 'labels'")
