"""Padding the contexts of questions with retrieved paragraphs (Juhl and Feng)."""
