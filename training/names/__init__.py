"""Training the tagger that finds names, and tells a person's own affairs from other talk."""
