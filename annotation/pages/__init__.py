"""Researchers' pages for studies."""
