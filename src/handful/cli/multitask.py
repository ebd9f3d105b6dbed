"""The verbs of `handful multitask`."""

VERBS = ()
