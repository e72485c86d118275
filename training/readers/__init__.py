"""Extractive readers and the retriever: their recipes, their evaluation and the experiment."""
