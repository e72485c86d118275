"""Finding the passages that bear on a question: BM25, a link graph and a beam search over both."""
