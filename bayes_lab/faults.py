"""An exception as a learner should see it: in words, and at their own line."""

import linecache
import traceback
from typing import NamedTuple


class Line(NamedTuple):
    number: int
    function: str
    source: str


def in_words(error: BaseException) -> str:
    """A ValueError's message is a sentence already. Any other needs its kind."""
    return str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"


def own_line(error: BaseException, module: str | None = "__main__") -> Line | None:
    """The last step of the traceback that was written in this module: by default, a notebook."""
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_globals.get("__name__") == module:
            code = frame.f_code
            return Line(number, code.co_name, linecache.getline(code.co_filename, number).strip())
    return None
