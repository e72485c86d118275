"""Extractive readers: examples, windows, networks, prediction and SQuAD's metrics."""
