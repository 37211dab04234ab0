"""From the fields that a format found in its lines to the values of requests."""
