"""Annotated corpora: fetching, reading and turning them into training examples."""
