"""TECNO-STREAMS: profiles learned in one pass, and how they change.

    tracker  the object that Python uses, around the compiled main loop in `network`
    cells    how one B-cell learns; `population` and `review` how they are born, merge and die
    trends   the tracker day by day: `steps` in a profile's share beyond its `noise` are `changes`

docs/methods/tecno-streams.md gives the equations.
"""
