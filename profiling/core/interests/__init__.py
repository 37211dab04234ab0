"""Broad interests: level 1 of a tree. docs/methods/interests.md explains the steps.

terms     a page's words, folders and template
graph     pages joined by co-visits and by their terms
louvain   the graph's communities
merging   about a dozen of them, by the information that they keep
learning  all of these in order, giving the `rule` that places any session
"""
