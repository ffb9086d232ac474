"""Draw a world or a rule on given axes. The same functions serve still figures and labs.

Set the axes' limits first: everything is drawn across what is in view. Importing this package
applies the course's style to matplotlib.
"""

from .figures import figure, show
from .line import decisions, densities, errors, in_view, posteriors, risks, rug, thresholds
from .plane import boundary, ellipses, posterior_map, regions, scatter
from .results import band, log_axis, summary, table
from .style import COLOURS, GREY, line_style, name_axes

__all__ = [
    "COLOURS",
    "GREY",
    "band",
    "boundary",
    "decisions",
    "densities",
    "ellipses",
    "errors",
    "figure",
    "in_view",
    "line_style",
    "log_axis",
    "name_axes",
    "posterior_map",
    "posteriors",
    "regions",
    "risks",
    "rug",
    "scatter",
    "show",
    "summary",
    "table",
    "thresholds",
]
