"""One file that holds a whole installation, for either database. Its format is in docs/backup.md."""
