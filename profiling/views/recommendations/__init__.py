"""The pages that show a study: recommendations, missing links and associations."""
