"""`/task parse` on the server: offering a plan, and adding the approved tasks."""
