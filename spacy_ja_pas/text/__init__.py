"""Japanese text as the models read it: normalised, in sentences and words. No torch here."""
