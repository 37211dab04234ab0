"""Accounts, sites, and who may use which."""
