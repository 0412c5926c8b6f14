"""The `ja-pas` command."""
