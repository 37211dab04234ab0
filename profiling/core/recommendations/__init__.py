"""What to offer next, and which links are missing.

`learning.learn` makes a `recommender.Recommender`, which `storage` turns into bytes:

    safety/    which pages may be offered at all
    counting/  what is remembered of the site's sessions
    ranking/   a session's candidates, their signals, and the learned ranker

`links` finds the missing links among people's `detours`.
"""
