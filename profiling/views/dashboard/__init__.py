"""The pages that read daily totals: the overview, profiles and pages."""
