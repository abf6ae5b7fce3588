"""Requirements in, a plan of tasks out. `plan.break_down` is the entry point."""
