"""The tails of a new relation in a knowledge graph, from one example. See docs/link.md."""
