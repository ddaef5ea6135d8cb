"""One thin module a command. Each has `add_arguments` and `run`, and imports heavy packages only to run."""
