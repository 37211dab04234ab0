"""TECNO-STREAMS: profiles learned in one pass.

    tracker  the object that Python uses, around the compiled main loop in `network`
    cells    how one B-cell learns; `population` and `review` how they are born, merge and die
    trends   the tracker day by day, with a memory in days

docs/methods/tecno-streams.md gives the equations.
"""
