"""A lab's frame is what a fresh figure would show, whatever was drawn before it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import font_manager, pyplot
from matplotlib.figure import Figure

import bayes_lab as bl
from bayes_lab.plot.figures import DPI, WIDTH, add_legend, render

X = np.linspace(0.1, 1, 20)


def fixed(fig):
    ax = fig.subplots()
    ax.set(xlim=(0.1, 1), ylim=(0.1, 1), title="a title")
    ax.plot(X, X**2)
    return ax


def busy(fig):
    ax = fixed(fig)
    ax.set_prop_cycle(color=["red", "green", "blue"])
    ax.scatter(X, X, zorder=3)
    ax.fill_between(X, 0.3, label="staged")
    ax.text(0.5, 0.5, "words")
    ax.grid()
    return ax


def unlimited(fig):
    ax = fig.subplots()
    ax.plot(X, X)
    return ax


def twinned(fig):
    ax = fixed(fig)
    ax.twinx().plot(X, 1 - X, "r", linewidth=9)
    return ax


def inset(fig):
    ax = fixed(fig).inset_axes((0.1, 0.5, 0.4, 0.4), xlim=(0.1, 1), ylim=(0.1, 1))
    ax.plot(X, X)
    return ax


def stacked(fig):
    top, bottom = fig.subplots(2, sharex=True, subplot_kw={"xlim": (0.1, 1), "ylim": (0.1, 1)})
    top.plot(X, X)
    return bottom


def with_colour_bar(fig):
    ax = fixed(fig)
    fig.colorbar(ax.scatter(X, X, c=X))
    return ax


STAGES = [fixed, stacked, busy, busy, unlimited, twinned, inset, with_colour_bar]
ADD = {
    "plot": lambda ax, v: ax.plot(X, v * X),
    "labelled": lambda ax, v: ax.plot(X, v * X, label=f"v = {v}"),
    "recoloured": lambda ax, v: ax.plot(X, X, color=(v, 0, 0), label="same"),
    "fill": lambda ax, v: ax.fill_between(X, v),
    "bar": lambda ax, v: ax.bar([0.4], [v], 0.3, label="bar"),
    "errorbar": lambda ax, v: ax.errorbar(0.5, v, 0.1, label="error"),
    "scatter": lambda ax, v: ax.scatter(X, v * X),
    "contours": lambda ax, v: ax.contourf([0.1, 1], [0.1, 1], [[0, v], [1, 0]]),
    "mesh": lambda ax, v: ax.pcolormesh(X, X, np.outer(X, X) ** v, zorder=0),
    "text": lambda ax, v: ax.text(v, v, "some long words"),
    "annotate": lambda ax, v: ax.annotate("here", (v, v), (0.5, 0.3), arrowprops={}),
    "legend": lambda ax, v: ax.legend(ax.plot([v]), ["own"], bbox_to_anchor=(v + 0.5, 1)),
    "span": lambda ax, v: ax.axvspan(0.1, v, zorder=10 * v),
}
CHANGE = {
    "yscale": lambda ax, v: ax.set_yscale("log"),
    "grid": lambda ax, v: ax.grid(color="red"),
    "xticks": lambda ax, v: ax.set_xticks([v]),
    "ydata": lambda ax, v: [
        line.set_ydata(v * X) for line in ax.lines[:1] if len(line.get_xdata()) == 20
    ],
    "clear": lambda ax, v: ax.clear(),
    "remove": lambda ax, v: [line.remove() for line in ax.lines[:1]],
    "title": lambda ax, v: ax.set_title(f"{v}", loc="left"),
    "xlim": lambda ax, v: ax.set_xlim(0.1, 1 + v),
    "autoscale": lambda ax, v: ax.autoscale(),
    "off": lambda ax, v: ax.axis("off"),
    "face": lambda ax, v: ax.set_facecolor((1, v, 1)),
    "aspect": lambda ax, v: ax.set_aspect(v),
    "spine": lambda ax, v: ax.spines["left"].set_visible(False),
    "ticks": lambda ax, v: ax.tick_params(labelcolor="red"),
    "labels": lambda ax, v: pyplot.setp(ax.get_xticklabels(), color="green"),
    "bins": lambda ax, v: ax.get_yscale() == "linear" and ax.locator_params("y", nbins=2),
    "suptitle": lambda ax, v: ax.figure.suptitle(f"{v}"),
    "image": lambda ax, v: ax.imshow([[0, v], [1, 0]], extent=(0.1, 1, 0.1, 1)),
    "twin": lambda ax, v: ax.figure.add_axes((0.7, 0.7, 0.1, v / 5)),
}
CALLS = ADD | CHANGE


def assert_fresh(stage, steps, values):
    """Each step is a call, and the value from which on it is made."""

    def draw(ax, v):
        for name, start in steps:
            if v >= start:
                CALLS[name](ax, v)

    lab = bl.lab(stage, v=bl.slider("v", values[0], 0, 1))(draw)
    for v in values[1:]:
        lab.set(v=v)
    assert lab.error is None
    fresh = Figure(figsize=(WIDTH, 3.3), dpi=2 * DPI, layout="constrained")
    draw(stage(fresh), values[-1])
    add_legend(fresh)
    difference = np.abs(lab.canvas.pixels(2).astype(int) - render(fresh))
    assert (difference > 40).sum() == 0
    return lab


@pytest.mark.parametrize("name", ADD)
def test_added_artists_are_painted_in_order_over_a_kept_background(name):
    lab = assert_fresh(busy, [(name, 0)], [0.3, 0.9, 0.4])
    assert lab.canvas.kept


def test_axes_that_share_a_scale_are_kept_too():
    assert assert_fresh(stacked, [("plot", 0)], [0.3, 0.9]).canvas.kept


@pytest.mark.parametrize("name", CHANGE)
def test_a_change_to_the_stage_shows_and_does_not_linger(name):
    assert_fresh(fixed, [(name, 0.5), ("plot", 0)], [0.3, 0.9])
    assert_fresh(fixed, [(name, 0.5), ("plot", 0)], [0.9, 0.3])


@settings(max_examples=40)
@given(
    st.sampled_from(STAGES),
    st.lists(
        st.tuples(st.sampled_from([*ADD, *ADD, *CHANGE]), st.sampled_from([0, 0.5])),
        min_size=1,
        max_size=4,
        unique_by=lambda step: step[0],
    ),
    st.lists(st.sampled_from([0.2, 0.4, 0.6, 0.95]), min_size=2, max_size=4),
)
def test_any_calls_after_any_history(stage, steps, values):
    assert_fresh(stage, steps, values)


def test_a_mosaic_gives_its_axes_in_reading_order():
    @bl.lab(lambda fig: fig.subplot_mosaic("AB;CC"), v=bl.slider("v", 0.5, 0, 1))
    def lab(a, b, c, v):
        return {"names": a.get_label() + b.get_label() + c.get_label()}

    assert lab.texts == {"names": "ABC"}


@pytest.mark.parametrize(
    "draw",
    [
        lambda right, left, v: left.get_label(),
        lambda axes, v: axes["left"].get_label(),
        lambda *axes, v: axes[0].get_label(),
    ],
)
def test_a_mosaic_arrives_as_the_drawing_function_asks(draw):
    lab = bl.lab(lambda fig: fig.subplot_mosaic([["left", "right"]]), v=bl.slider("v", 0, 0, 1))(
        draw
    )
    assert lab.texts == {"": "left"}


@pytest.mark.parametrize("projection", ["3d", "polar"])
def test_other_projections_are_drawn_whole(projection):
    assert_fresh(lambda fig: fig.add_subplot(projection=projection), [("plot", 0)], [0.3, 0.9])


def test_a_stage_can_hand_over_a_line():
    def stage(fig):
        ax = fixed(fig)
        return ax, ax.lines[0]

    lab = bl.lab(stage, v=bl.slider("v", 0.5, 0, 1))(lambda ax, line, v: line.set_ydata(v * X))
    before = lab.screen.picture
    lab.set(v=1)
    assert lab.error is None and lab.screen.picture != before


def test_pyplot_is_refused_and_leaves_no_figure():
    pyplot.close("all")
    lab = bl.lab(fixed, v=bl.slider("v", 0.5, 0, 1))(lambda ax, v: pyplot.plot([0, v]))
    assert "ax.plot" in str(lab.error)
    assert pyplot.get_fignums() == []


@pytest.mark.parametrize(
    "write",
    [
        lambda ax: ax.set_title("先验概率"),
        lambda ax: ax.set_xlabel(r"均值 $\mu$"),
        lambda ax: ax.text(0.2, 0.2, "健康"),
        lambda ax: ax.plot([0.5], label="患病"),
        lambda ax: ax.set_xticks([0.2, 0.8], ["男", "女"]),
    ],
)
def test_chinese_is_drawn_wherever_it_is_written(write, caplog):
    if not any("CJK" in font.name for font in font_manager.fontManager.ttflist):
        pytest.skip("no CJK font is installed")
    lab = bl.lab(fixed, v=bl.slider("v", 0.5, 0, 1))(lambda ax, v: write(ax))
    assert lab.error is None  # a missing glyph is a warning, and warnings are errors
    assert "glyph" not in caplog.text  # but in a formula it is logged


def test_text_that_no_font_has_is_an_error_and_not_a_box(monkeypatch):
    bundled = [f for f in font_manager.fontManager.ttflist if "mpl-data" in f.fname]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", bundled)  # others have hieroglyphs
    lab = bl.lab(fixed, v=bl.slider("v", 0.5, 0, 1))(lambda ax, v: ax.set_title("\U00013000"))
    assert "No installed font" in str(lab.error)
