"""Compiled loops over a chunk's bytes. They find where values are, as spans, and copy none.

Each kernel does one small job on a whole column of spans, and is called from Python. So a fresh
install compiles only what its logs need, and no kernel is compiled again inside a larger one.
A kernel stays within its arrays whatever the bytes are.
"""
