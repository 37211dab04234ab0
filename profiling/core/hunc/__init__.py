"""Hierarchical Unsupervised Niche Clustering (Nasraoui and Krishnapuram, 2002).

`mining.mine` goes through these steps, which docs/methods/h-unc.md explains:

    sample     the distinct sessions, with weights; `portions` does it for more than fit in memory
    interests  (the package beside this one) level 1, inside which the niches are sought
    unc        one level of profiles: candidate `niches` (`search`), `extraction`, and `refinement`,
               with `variants` merged, `mixtures` parted and `noise` dropped
    bottom_up  the tree above them, or `top_down` for the paper's recursion
    tally      exact counts of all the sessions
    assembly   the named and measured `Tree`

`points/` is the same search on points in a plane or a box.
"""
