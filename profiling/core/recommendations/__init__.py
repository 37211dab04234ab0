"""`learning.learn` makes a `recommender.Recommender`; `links` finds the missing links."""
