"""Settings for nbval, which runs the notebooks."""


def pytest_collectstart(collector):
    # A still's HTML holds a picture and a random id. Its numbers are in the plain text as well.
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)
