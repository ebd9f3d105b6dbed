"""Text classification that can answer: none of these. See docs/classify.md."""
