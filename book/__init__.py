"""The course as a static site whose labs play. `python -m book` builds it."""
