"""Project bunsetsu trees onto the host's tokens."""
