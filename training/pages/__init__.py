"""Researchers' pages for training, the trained models and grading."""
