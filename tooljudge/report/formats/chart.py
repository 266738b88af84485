"""An SVG of two charts: memory against success, and overall score against model size."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from io import StringIO
from itertools import cycle
from typing import TYPE_CHECKING

from tooljudge.analysis.statistics import TOP_SCORE
from tooljudge.analysis.summary.schema import ModelReport, Report
from tooljudge.conversations.base.errors import InputError, missing_extra
from tooljudge.plaintext import one_line
from tooljudge.report.sections import frontier
from tooljudge.runner.endpoints.naming import parameters

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

# A fixed salt gives the same ids every time. Names are never read as TeX.
_STYLE = {"svg.hashsalt": "tooljudge", "svg.fonttype": "none", "text.parse_math": False}
_SPREAD = 1.035
_MARKERS = "osD^vPX"
_MOST_LABELS = 11
_Series = dict[str, list[tuple[float, ModelReport]]]
_Key = tuple["Artist", str]
"""An entry of the legend."""


def chart_svg(report: Report) -> str:
    """Draws each chart that the report has data for, and gives the same text every time."""
    try:
        from matplotlib import style
        from matplotlib.figure import Figure
    except ImportError:
        raise missing_extra("plots", "The chart") from None
    series, memory = _series(report), frontier.frontier_of(report)
    if not (series or memory):
        raise InputError(
            "No model has a known memory, or a size and a score, so there is nothing to chart",
            "Sizes come from names such as gemma3:4b, or from the config file.",
        )
    panels = [partial(_draw_memory, memory)] if memory else []
    panels += [partial(_draw_sizes, series)] if series else []
    height = max(4.4, 0.25 * len(report.models) + 1)
    with style.context(["default", _STYLE]):
        figure = Figure(figsize=(9, height * len(panels)), layout="constrained")
        for draw, (axes,) in zip(panels, figure.subplots(len(panels), squeeze=False), strict=True):
            lines, names = zip(*draw(axes), strict=True)
            axes.legend(lines, names, loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False)
            axes.grid(axis="y", alpha=0.3)
            axes.spines[["top", "right"]].set_visible(False)
        drawn = StringIO()
        figure.savefig(drawn, format="svg", metadata={"Date": None, "Creator": None})
    return drawn.getvalue()


def _draw_memory(chart: frontier.Frontier, axes: "Axes") -> Iterator[_Key]:
    """Names stand in the legend alone, where none can print over another."""
    for point, marker in zip(chart.points, cycle(_MARKERS)):
        fill = "none" if point.is_file else "full"
        place = (point.gigabytes, point.success * 100)
        (dot,) = axes.plot(*place, marker=marker, fillstyle=fill, linestyle="", markersize=8)
        axes.vlines(place[0], point.low * 100, point.high * 100, color=dot.get_color(), alpha=0.5)
        yield dot, f"{point.rank}. {point.name}{' (file size)' if point.is_file else ''}"
    if steps := chart.steps:
        sizes, rates = [size for size, _ in steps], [share * 100 for _, share in steps]
        yield axes.plot(sizes, rates, color="0.4", zorder=1)[0], "Frontier"
    if chart.limit:
        yield axes.axvline(chart.limit, color="0.4", linestyle="--"), "Memory limit"
    axes.set(xlabel="Memory, GB", ylabel="Success, %, with 95% interval", title=frontier.TITLE)
    axes.set(xlim=(0, chart.ticks[-1]), ylim=(-3, 103))


def _draw_sizes(series: _Series, axes: "Axes") -> Iterator[_Key]:
    """One line for each family and quantisation."""
    for index, ((name, points), marker) in enumerate(zip(series.items(), cycle(_MARKERS))):
        # Builds of one size stand a little apart, so that their intervals can be read.
        shift = _SPREAD ** (index - (len(series) - 1) / 2)
        found = [model.overall_estimate for _, model in points]
        sizes = [size * shift for size, _ in points]
        (line,) = axes.plot(sizes, [e.mean or 0.0 for e in found], marker=marker)
        lows, highs = [e.low or 0.0 for e in found], [e.high or 0.0 for e in found]
        axes.vlines(sizes, lows, highs, color=line.get_color(), alpha=0.5)
        is_bound = any(one.upper_bound for one in found)
        yield line, f"{name} (at most)" if is_bound else name
    axes.set_xscale("log")
    axes.minorticks_off()
    ticks = _ticks(series)
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.set(xlabel="Parameters", ylabel="Overall score, with 95% interval")
    axes.set(ylim=(-0.1, TOP_SCORE + 0.1), title="Overall score against size")


def _ticks(series: _Series) -> dict[float, str]:
    """A label that would touch the one before it is left out."""
    named = {size: one_line(model.size or "") for one in series.values() for size, model in one}
    sizes = sorted(named)
    apart = (sizes[-1] / sizes[0] * _SPREAD ** len(series)) ** (1 / _MOST_LABELS)
    ticks, last = {}, 0.0
    for size in sizes:
        ticks[size] = named[size] if size >= last * apart else ""
        last = size if ticks[size] else last
    return ticks


def _series(report: Report) -> _Series:
    series: _Series = defaultdict(list)
    mixed = len({model.protocol for model in report.models}) > 1
    # One axis cannot hold scores from different scenarios, judges or rules.
    is_one_scale = len({run.scale for run in report.runs}) == 1
    for model in report.models if is_one_scale else ():
        found = model.overall_estimate
        is_known = found.n and not (model.overall_lacks or found.gaps or found.distrusted)
        if not is_known or not (size := parameters(model.size)):
            continue
        words = [
            model.family or model.model,
            model.quantisation,
            "QAT" if model.qat else "",
            model.protocol if mixed else "",
            f"(run {model.run})" if model.name != model.model else "",
        ]
        name = one_line(" ".join(filter(None, words)))
        if any(size == other for other, _ in series[name]):
            name = one_line(model.name)
        series[name].append((size, model))
    return series
