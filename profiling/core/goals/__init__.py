"""What a site wants its visitors to do, counted from its facts.

goal        a goal and its steps, and the sessions that reach one
rates       conversion rates with their intervals
funnels     how far sessions get, and where they go instead
proposing   likely goals, from what people did
"""
