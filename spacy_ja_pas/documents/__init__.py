"""From files to prose with offsets, and back."""
