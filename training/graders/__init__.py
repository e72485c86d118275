"""What a grader is made of. Nothing here imports Django."""
