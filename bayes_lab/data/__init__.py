"""A learner's own files, as a Table. `reading` is the way in."""

from .reading import read_class_files, read_table
from .table import Table

__all__ = ["Table", "read_class_files", "read_table"]
