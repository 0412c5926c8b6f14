"""Predicate-argument analysis: the `ja_pas_context` component."""
