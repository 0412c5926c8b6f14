"""Fetch, read, convert and vary the annotated corpora."""
