"""One report, made from a study or from a table of labels, and its pages and files."""
