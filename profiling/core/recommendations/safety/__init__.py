"""Which pages may be put before the public; `pages.py` decides."""
