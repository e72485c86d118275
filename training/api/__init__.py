"""The REST API for grading, training and evaluation."""
