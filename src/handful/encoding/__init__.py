"""Text to word vectors. Tokenising, windows, batching and `session` need no PyTorch."""
