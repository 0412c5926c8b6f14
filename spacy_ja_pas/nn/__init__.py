"""What both networks share: encoders, layers and the pipe base."""
