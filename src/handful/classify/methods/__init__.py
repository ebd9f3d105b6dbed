"""The published ways to meta-train a classifier, as losses on vectors."""
