"""Lengths of time. A request's time is in milliseconds, a session's in seconds."""

HOUR_SECONDS = 3600
DAY_SECONDS = 24 * HOUR_SECONDS

SECOND_MS = 1000
HOUR_MS = HOUR_SECONDS * SECOND_MS
DAY_MS = DAY_SECONDS * SECOND_MS
WEEK = 7  # days
