"""The labelling workbench and the prediction API. See docs/workbench.md and docs/http.md."""
