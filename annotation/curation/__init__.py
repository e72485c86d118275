"""What enters a snapshot: which label a sample gets, and which unjudged samples are pruned."""
