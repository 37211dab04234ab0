"""What the tracker has found, and how well it does."""
