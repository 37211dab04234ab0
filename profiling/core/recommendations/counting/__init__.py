"""What is counted once from all the sessions; `evidence.py` holds it together."""
