"""A pod's loops, and putting them together."""
