"""Parsing, reordering and punctuating: the `ja_reorder_comma` component."""
