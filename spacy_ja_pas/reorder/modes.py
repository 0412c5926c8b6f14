"""The modes' names, which the command line lists without waiting for torch."""

MODES = ("careful", "rewrite", "commas", "punctuate")
