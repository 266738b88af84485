"""An SVG chart of overall score against model size."""

from collections import defaultdict
from itertools import cycle
from pathlib import Path

from conversations.base.errors import InputError, missing_extra
from runner.endpoints.naming import parameters
from tooljudge.analysis.figures.schema import ModelReport, Report
from tooljudge.analysis.statistics import TOP_SCORE
from tooljudge.plaintext import one_line
from tooljudge.report.sections.numbers import AT_MOST, DISTRUSTED, PARTIAL

# A fixed salt gives the same ids every time. Names are never read as TeX.
_STYLE = {"svg.hashsalt": "tooljudge", "svg.fonttype": "none", "text.parse_math": False}
_SPREAD = 1.035


def write_chart(report: Report, path: Path | str) -> None:
    """One line for each family and quantisation, with 95% intervals. The same bytes every time."""
    try:
        from matplotlib import style
        from matplotlib.figure import Figure
    except ImportError:
        raise missing_extra("plots", "The chart") from None
    series = _series(report)
    if not series:
        raise InputError(
            "No model has both a size and an overall score, so there is nothing to chart",
            "Sizes come from names such as gemma3:4b, or from the config file.",
        )
    with style.context(["default", _STYLE]):
        figure = Figure(figsize=(8, 4.6), layout="constrained")
        axes = figure.subplots()
        lines = []
        notes: dict[str, str] = {}
        for index, (points, marker) in enumerate(zip(series.values(), cycle("osD^vP"))):
            # Builds of one size stand a little apart, so that their intervals can be read.
            shift = _SPREAD ** (index - (len(series) - 1) / 2)
            found = [model.overall_estimate for _, model in points]
            sizes = [size * shift for size, _ in points]
            (line,) = axes.plot(sizes, [e.mean or 0.0 for e in found], marker=marker)
            lows, highs = [e.low or 0.0 for e in found], [e.high or 0.0 for e in found]
            axes.vlines(sizes, lows, highs, color=line.get_color(), alpha=0.5)
            lines.append(line)
            for size, (_, model) in zip(sizes, points, strict=True):
                if marks := _marks(model):
                    place = (size, model.overall or 0.0)
                    axes.annotate("".join(marks), place, (5, 4), textcoords="offset points")
                    notes |= marks
        legend = "   ".join(f"{mark} {note}" for mark, note in notes.items())
        axes.set_title(legend, loc="right", fontsize="small")
        ticks = {size: model.size or "" for points in series.values() for size, model in points}
        axes.set_xscale("log")
        axes.minorticks_off()
        axes.set_xticks(list(ticks), [one_line(label) for label in ticks.values()])
        axes.set(xlabel="Parameters", ylabel="Overall score, with 95% interval")
        axes.set_ylim(-0.1, TOP_SCORE + 0.1)
        axes.grid(axis="y", alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
        figure.legend(lines, list(series), loc="outside lower center", ncols=3, frameon=False)
        try:
            figure.savefig(path, format="svg", metadata={"Date": None, "Creator": None})
        except OSError as error:
            problem = f"Cannot write the chart: {error.strerror}"
            raise InputError(problem, "Name a file that you can write to.", file=path) from None


def _marks(model: ModelReport) -> dict[str, str]:
    found = model.overall_estimate
    marks = [
        (found.upper_bound, AT_MOST, "an upper bound"),
        (model.overall_lacks, PARTIAL, "leaves out rubrics that are unscored"),
        (found.distrusted, DISTRUSTED, "the judge failed its audit"),
        (found.gaps, "?", "has gaps"),
    ]
    return {mark: note for applies, mark, note in marks if applies}


def _series(report: Report) -> dict[str, list[tuple[float, ModelReport]]]:
    series: dict[str, list[tuple[float, ModelReport]]] = defaultdict(list)
    mixed = len({model.protocol for model in report.models}) > 1
    for model in report.models:
        if model.overall is None or not (size := parameters(model.size)):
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
