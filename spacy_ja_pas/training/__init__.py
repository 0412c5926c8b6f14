"""Commands, loop, gold data, losses and metrics. Analysing a text imports none of it."""
