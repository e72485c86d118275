"""Reading and writing files, with no Django."""
