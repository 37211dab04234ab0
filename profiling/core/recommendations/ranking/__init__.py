"""From a session so far to a scored shortlist; `candidates.py` runs the steps."""
