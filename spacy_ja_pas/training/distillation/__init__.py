"""Have trained models label prose for others to learn from."""
