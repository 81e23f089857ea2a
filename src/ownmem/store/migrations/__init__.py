"""The schema's scripts, by the format that they belong to."""
