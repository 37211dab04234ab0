"""Asking for runs, and judging them."""
