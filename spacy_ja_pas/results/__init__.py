"""What users read from a Doc: frames, entities and refinements, their storage, streams and pictures."""
