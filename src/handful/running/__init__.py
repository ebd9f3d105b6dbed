"""Any predictor over many documents: in one process or on Ray, and resumable."""

from handful.running.job import Job, Predictor

__all__ = ["Job", "Predictor"]
