"""The published ways to meta-train a classifier, and to augment its examples."""
