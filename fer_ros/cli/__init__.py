"""The `fer-ros` command, one module a subcommand."""
