"""Principal components, which keep most of an encoder's vectors in a part of their width."""

import torch
from torch import Tensor


def main_axes(vectors: Tensor, count: int) -> Tensor:
    """[width, at most `count`], the widest spread first."""
    axes: Tensor = torch.linalg.eigh(vectors.T.cov(correction=0)).eigenvectors
    return axes.flip(1)[:, :count].contiguous()


def main_coordinates(vectors: Tensor, count: int) -> Tensor:
    return (vectors - vectors.mean(0)) @ main_axes(vectors, count)
