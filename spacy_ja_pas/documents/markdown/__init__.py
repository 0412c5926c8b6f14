"""The prose of a Markdown file, in the dialects that Japanese writers use."""
