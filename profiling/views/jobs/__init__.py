"""The work that is done in the background, and whether anybody does it."""
