"""Heads in closed form. Each takes vectors [examples, width] and their classes, of which none is missing."""

import numpy as np

from handful.classify.cutting import Vectors, unit
from handful.classify.head import Calibration, Classes, Head, kernel

MAX_KERNEL_EXAMPLES = 4000

_WHITENING = 0.3
_PENALTY = 0.1
_UNCALIBRATED = np.array(Calibration(), np.float32)


def prototypes_only(vectors: Vectors, classes: Classes) -> Head:
    """The head that a start was trained for."""
    prototypes = unit(_means(vectors, classes))
    nothing = np.zeros((0, len(prototypes)), np.float32)
    return Head(np.eye(vectors.shape[1], dtype=np.float32), prototypes, vectors[:0], nothing, _UNCALIBRATED)


def whitened_ridge(vectors: Vectors, classes: Classes) -> Head:
    """Prototypes are the better guide with five examples a class, and the regression with ten or more."""
    whitening = _whitening(vectors - _means(vectors, classes)[classes], len(classes) - classes.max() - 1)
    whitened = unit(vectors @ whitening)
    chosen = np.argsort(ranks_in_class(classes), kind="stable")[:MAX_KERNEL_EXAMPLES]
    gram = kernel(whitened[chosen], whitened[chosen]) + _PENALTY * np.eye(len(chosen), dtype=np.float32)
    coefficients = np.linalg.solve(gram, _one_hot(classes)[chosen]).astype(np.float32)
    return Head(whitening, unit(_means(whitened, classes)), whitened[chosen], coefficients, _UNCALIBRATED)


def ranks_in_class(classes: Classes) -> Classes:
    """For each example, how many of its class come before it."""
    order = np.argsort(classes, kind="stable")
    ranks = np.empty_like(classes)
    ranks[order] = np.arange(len(classes)) - np.searchsorted(classes[order], classes[order])
    return ranks


def _whitening(residuals: Vectors, freedom: int) -> Vectors:
    """Damps the directions in which texts vary within a class, such as their phrasing."""
    variances, directions = np.linalg.eigh(residuals.T @ residuals)
    typical = max(variances.sum() / np.clip(freedom, 1, len(variances)), 1e-6)
    whitening: Vectors = directions / np.sqrt(1 + _WHITENING * variances.clip(0) / typical)
    return whitening.astype(np.float32)


def _means(vectors: Vectors, classes: Classes) -> Vectors:
    members = _one_hot(classes)
    means: Vectors = (members / members.sum(axis=0)).T @ vectors
    return means


def _one_hot(classes: Classes) -> Vectors:
    members: Vectors = (classes[:, None] == np.arange(classes.max() + 1)).astype(np.float32)
    return members
