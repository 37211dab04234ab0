"""The template tags and filters of WebMine."""
