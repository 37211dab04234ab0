"""The pages. Each folder has a namesake in urls/, in templates/ and in tests/views/."""
