"""The pages that count sessions: the overview, profiles and pages."""
