"""The two papers' own networks, their settings, grid and tables."""
