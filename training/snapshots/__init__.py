"""Frozen, split training sets that know where every row and label came from."""
