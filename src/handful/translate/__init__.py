"""Translation from a new language, after a few hundred sentence pairs. See docs/translate.md."""
