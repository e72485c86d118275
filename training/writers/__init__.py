"""The recipes of the generators that need training: bdg and paraphraser."""
