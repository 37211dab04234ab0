"""Logs, and the rules by which they become sessions."""
