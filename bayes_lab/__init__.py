"""Bayesian decision theory: a rule is built from what you believe, and judged against the truth.

Names load on first use, so the mathematics never waits for matplotlib, ipywidgets or pandas.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
