"""Who sent each request.

lines     requests with keyed hashes (`hashing`, `networks`) in place of addresses
agents    what a user agent claims, and its device
chains    which earlier request each one names as its referrer
proxies   visitors rebuilt from those chains, where the addresses are a CDN's or a pool's
masking   addresses inside other text
"""
