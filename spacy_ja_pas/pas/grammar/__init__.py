"""What the words alone say of a predicate or an argument."""
