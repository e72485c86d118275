"""The REST API for studies."""
