"""Real data: a learner's own files, and the data sets that scikit-learn ships."""

from .reading import read_class_files, read_table
from .table import Table

__all__ = ["Table", "read_class_files", "read_table"]
