"""Each module draws the layout in one format."""
