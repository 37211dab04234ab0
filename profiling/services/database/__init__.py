"""Where SQLite and PostgreSQL differ: locks, bulk inserts, bytes and whole tables."""
