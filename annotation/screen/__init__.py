"""The labelling screen: its page, and what passes between it and the server."""
