"""The pages on learning theory's bounds: a study's Guarantees, and Explore."""
