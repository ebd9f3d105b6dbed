"""The recurrent layers, one file a method."""

from handful.multitask.cells.cell import Cell
from handful.multitask.cells.lstm import SingleTask
from handful.multitask.cells.meta_lstm import MetaLSTM
from handful.multitask.cells.shared_private import SharedPrivate
from handful.multitask.recipe import Method

CELLS: dict[Method, type[Cell]] = {
    "meta-lstm": MetaLSTM,
    "shared-private": SharedPrivate,
    "single": SingleTask,
}

__all__ = ["CELLS", "Cell"]
