"""Compressed files, zips and tars, read in blocks and held to the limits.

One that is cut off gives all that it holds, and then raises EOFError. That is why these modules
call the libraries' decompressors and header parsers: their file objects drop the last lines.
"""
