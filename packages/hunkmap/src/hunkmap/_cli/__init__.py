"""The `hunkmap` command."""
