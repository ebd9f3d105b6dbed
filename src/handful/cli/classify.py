"""The verbs of `handful classify`."""

VERBS = ()
