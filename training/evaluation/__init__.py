"""Scoring graders on labelled rows."""
