"""What a store keeps when it is served to callers who are not trusted."""
