"""Targets, loss and metrics of `ja_pas_context`."""
