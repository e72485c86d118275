"""Studies: who judges which samples, their judgments, and what follows from them."""
