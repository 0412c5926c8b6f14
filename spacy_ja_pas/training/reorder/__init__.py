"""Loss and metrics of `ja_reorder_comma`."""
