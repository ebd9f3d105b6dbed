"""Vectors for new words, from a few sentences that use them. See docs/embed.md."""
