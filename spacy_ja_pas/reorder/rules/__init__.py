"""Which changes each mode makes, and the reasons that it gives."""
