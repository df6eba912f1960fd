"""The figures, read back from the drawn objects."""

import io
import re
import subprocess
import sys
import threading
from functools import cache
from itertools import combinations

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from PIL import Image

import plsreport
from plsreport import figures
from plsreport.figures import fonts, latent, marks, style, thinning
from plsreport.spec import Spec
from plsreport.wording.words import Words

AWKWARD = [
    "$x$",
    "_under",
    "long name " * 30,
    "two\nlines",
    "土壤有机质（g/kg）",
    "溫度℃",
    "カナ",
    "no glyph \U00013000",
]


def table(n, predictors, responses, new=0, units=1):
    random = np.random.default_rng(0)
    hidden = random.normal(size=(n, 3))
    x, y = (
        hidden @ random.normal(size=(3, k)) + random.normal(size=(n, k)) / 2 for k in (len(predictors), len(responses))
    )
    y[n - new :] = np.nan
    frame = pd.DataFrame(np.hstack([x, y * units]), columns=[*predictors, *responses])
    return frame.assign(id=[f"who-{row}" for row in range(n)])


def made(folder):
    folder.mkdir()
    return folder


def numbered(prefix, count):
    return [f"{prefix}{number}" for number in range(count)]


# name: rows, predictors, responses, settings of the table, options
CASES = {
    "plain": (40, numbered("x", 30), ["y"], {"new": 3}, {"components": 3, "test_size": 0.25}),
    "awkward": (
        24,
        AWKWARD,
        ["_产量 $y$", "长" * 300, "c"],
        {"units": [1e7, 1e-6, 100]},
        {"components": 2, "lang": "zh"},
    ),
    "lone": (20, numbered("x", 4), ["y"], {}, {"components": 1, "cv": "none"}),
    "broad": (20, numbered("x", 2500), numbered("y", 17), {}, {"components": 1, "test_size": 0.2, "max_components": 3}),
    "tall": (20_000, numbered("x", 3), ["y"], {}, {"components": 2, "cv": "none", "test_size": 0.2}),
    "resampled": (
        20,
        numbered("x", 5),
        numbered("y", 6),
        {},
        {"cv": "kfold", "folds": 4, "repeats": 3, "bootstrap": 30, "max_components": 2},
    ),
    "exhausted": (20, numbered("x", 2), ["y"], {"new": 2}, {"components": 2, "cv": "none", "lang": "zh"}),
}


@cache
def analysed(case):
    n, predictors, responses, settings, options = CASES[case]
    frame = table(n, predictors, responses, **settings)
    analysis = plsreport.analyze(frame, y=responses, id="id", permutations=9, **options)
    return analysis.sheets, Words(options.get("lang", "en"))


@cache
def drawn(case, number):
    sheets, words = analysed(case)
    name = next(kind.name for kind in sheets.figures if int(kind.name[:2]) == number)
    return figures.draw(name, sheets, words)


def redrawn(case, name, **changed):
    sheets, words = analysed(case)
    return figures.draw(name, {**sheets, **changed}, words)


def points(panel, name):
    return next(line for line in panel.lines if line.get_gid() == name).get_xydata()


@cache
def lettering(figure):
    """Each text that is really drawn, with its box, outside our style as in a user's notebook."""
    seen, draw = [], Text.draw

    def record(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text():
            seen.append((text.get_text(), text.get_window_extent(renderer)))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Text, "draw", record)
        figure.set_dpi(150)
        FigureCanvasAgg(figure).draw()
    return seen


def texts(figure):
    return [text for text, _ in lettering(figure)]


def assert_legible(figure, name):
    for text, box in lettering(figure):
        assert figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1), (name, text)
    for (first, a), (second, b) in combinations(lettering(figure), 2):
        assert not a.padded(-1).overlaps(b), (name, first, second)


@pytest.mark.parametrize("case", CASES)
def test_texts_stay_apart_and_on_the_page(case):
    for kind in analysed(case)[0].figures:
        figure = drawn(case, int(kind.name[:2]))
        assert (figure.get_size_inches() <= (style.PAGE_WIDTH, style.PAGE_HEIGHT)).all()
        for panel in figure.axes:
            low, high = panel.get_xlim()
            assert sum(low <= tick <= high for tick in panel.get_xticks()) >= 2, kind.name
        assert_legible(figure, kind.name)


def test_scores_are_those_of_the_sheet():
    sheets, panel = analysed("plain")[0], drawn("plain", 1).axes[0]
    for name, rows in sheets["X_Scores"].groupby("set"):
        np.testing.assert_array_equal(points(panel, name), rows[["t1", "t2"]])
    assert f"{sheets['Explained_Variance']['var_x'][1]:.1%}" in panel.get_ylabel()


def test_one_component_shows_t_against_u():
    sheets = analysed("lone")[0]
    expected = np.column_stack([sheets["X_Scores"]["t1"], sheets["Y_Scores"]["u1"]])
    np.testing.assert_array_equal(points(drawn("lone", 1).axes[0], "train"), expected)


def test_loadings_are_those_of_the_sheet_and_named_inside_the_panel():
    loadings, figure = analysed("plain")[0]["X_Loadings"].set_index("variable"), drawn("plain", 2)
    np.testing.assert_array_equal(points(figure.axes[0], "train"), loadings[["p1", "p2"]])
    boxes = [box for text, box in lettering(figure) if text in loadings.index]
    assert len(boxes) >= 10
    assert all(figure.axes[0].bbox.count_contains(box.corners()) == 4 for box in boxes)


def test_arrows_end_at_the_scaled_loadings_of_their_names():
    loadings, panel = analysed("plain")[0]["X_Loadings"].set_index("variable")[["p1", "p2"]], drawn("plain", 3).axes[0]
    expected = (loadings / loadings.abs().max()).loc[[text.get_text() for text in panel.texts]]
    np.testing.assert_allclose(np.column_stack([panel.collections[0].U, panel.collections[0].V]), expected)


def test_fit_is_told_apart_from_prediction():
    sheets, figure = analysed("plain")[0], drawn("plain", 4)
    rows, metrics = sheets["Predictions"].set_index("set"), sheets["Evaluation"].set_index("set")
    for name, subset, column, start in [
        ("train", "train", "predicted", "Fitted (training): R²"),
        ("cv", "train", "cv_predicted", "Cross-validated: Q²"),
        ("test", "test", "predicted", "Predicted (test): R²"),
    ]:
        np.testing.assert_array_equal(points(figure.axes[0], name), rows.loc[subset, ["observed", column]])
        assert f"{start} = {metrics['r2'][name]:.3f}, RMSE = {metrics['rmse'][name]:#.3g}" in texts(figure)
    assert not any("predicted" in text.lower() for text in texts(drawn("lone", 4)))


def test_vip_bars_are_the_top_of_the_sheet():
    top, panel = analysed("plain")[0]["VIP"].head(marks.MOST_BARS), drawn("plain", 5).axes[0]
    assert [bar.get_width() for bar in panel.patches] == list(top["vip"])
    assert [label.get_text() for label in panel.get_yticklabels()] == list(top["variable"])


def test_of_the_first_nine_only_the_sequence_figure_names_samples():
    assert [number for number in range(1, 10) if any("who-" in text for text in texts(drawn("plain", number)))] == [6]
    new = analysed("plain")[0]["Predictions"].query("set == 'new'")
    expected = np.column_stack([new.index + 1, new["predicted"]])
    np.testing.assert_array_equal(points(drawn("plain", 6).axes[0], "new"), expected)


def test_residuals_are_those_of_the_sheet():
    train = analysed("plain")[0]["Predictions"].query("set == 'train'")
    histogram, spread, quantiles = drawn("plain", 7).axes
    assert histogram.patches[0].get_data().values.sum() == len(train)
    np.testing.assert_array_equal(points(spread, "train"), train[["predicted", "residual"]])
    np.testing.assert_array_equal(points(quantiles, "train")[:, 1], np.sort(train["residual"]))


def test_error_curve_and_band_are_in_the_units_of_the_response():
    sheets, panel = analysed("plain")[0], drawn("plain", 8).axes[0]
    curve = sheets["Cross_Validation"]
    np.testing.assert_array_equal(points(panel, "error"), curve[["components", "rmsecv"]])
    se = sheets["Component_Selection"]["se"] * sheets["Scaling"].set_index("variable")["sd"]["y"]
    assert panel.collections[0].get_paths()[0].vertices[:, 1].max() == pytest.approx((curve["rmsecv"] + se).max())
    assert next(line for line in panel.lines if line.get_label() == "Components used").get_xdata()[0] == 3


def test_the_ellipse_is_where_t2_equals_its_limit():
    sheets, figure = analysed("plain")[0], drawn("plain", 1)
    variances = sheets["X_Scores"].query("set == 'train'")[["t1", "t2"]].var().to_numpy()
    outline = points(figure.axes[0], "ellipse")
    np.testing.assert_allclose((outline**2 / variances).sum(axis=1), sheets.parameters["t2_ellipse"])
    assert "95% T² limit" in texts(figure)
    assert "95% T² limit" not in texts(drawn("lone", 1))


def test_whiskers_join_the_ends_of_each_interval_even_away_from_the_estimate():
    vip = analysed("resampled")[0]["VIP"]
    for sheet in (vip, vip.assign(lower=vip["vip"] + 1, upper=vip["vip"] + 2)):
        panel = redrawn("resampled", "05_variable_importance", VIP=sheet).axes[0]
        np.testing.assert_array_equal(points(panel, "intervals")[:, 0].reshape(-1, 3)[:, :2], sheet[["lower", "upper"]])
        assert panel.get_xlim()[1] > sheet["upper"].max()


def test_the_nested_estimate_is_given_apart_from_the_plain_one():
    shown = texts(drawn("resampled", 4))
    metrics = analysed("resampled")[0]["Evaluation"].set_index(["response", "set"]).loc["y0"]
    assert f"Nested CV: Q² = {metrics['r2']['nested_cv']:.3f}".replace("-", "−") in shown
    assert f"Q² = {metrics['r2']['cv']:.3f}, RMSE = {metrics['rmse']['cv']:#.3g}".replace("-", "−") in shown


def permutation_figure(null, observed):
    test = pd.DataFrame({"q2": [observed], "p_value": 0.0125})
    return redrawn("plain", "09_permutation_test", Permutation_Null=pd.DataFrame({"q2": null}), Permutation_Test=test)


@pytest.mark.parametrize("observed", [-30, -0.2, 0.9])
@pytest.mark.parametrize("null", [np.linspace(-0.5, 0.1, 99), np.full(9, -0.2), np.array([0.1])])
def test_the_histogram_counts_every_permutation_on_its_side_of_the_observed_value(null, observed):
    figure = permutation_figure(null, observed)
    panel = figure.axes[0]
    counts, edges, _ = panel.patches[0].get_data()
    assert counts.sum() == len(null)
    assert counts[edges[:-1] >= observed].sum() == (null >= observed).sum()
    assert panel.get_xlim()[0] < points(panel, "observed")[0, 0] == observed < panel.get_xlim()[1]
    assert any(text.endswith("p = 0.0125") for text in texts(figure))


def test_a_far_tail_is_counted_and_leaves_room_for_the_rest():
    figure = permutation_figure(np.append(np.linspace(-0.5, 0.1, 97), [-40, -900]), 0.6)
    histogram, tail = figure.axes[0].patches
    assert (histogram.get_data().values.sum(), tail.get_height()) == (97, 2)
    assert figure.axes[0].get_xlim()[0] > -2
    assert any(re.fullmatch(r"Off the scale: 2 below −1\.\d+, down to −900", text) for text in texts(figure))
    assert_legible(figure, "tail")


def test_distances_and_limits_are_those_of_the_sheet():
    outliers, panel = analysed("plain")[0]["Outliers"].set_index("set"), drawn("plain", 10).axes[0]
    for name in ("train", "test", "new"):
        np.testing.assert_array_equal(points(panel, name), outliers.loc[name, ["t2", "q"]])
    assert points(panel, "training_t2_limit")[0, 0] == outliers["t2_limit"]["train"].iloc[0]
    assert points(panel, "other_t2_limit")[0, 0] == outliers["t2_limit"]["new"].iloc[0]
    assert points(panel, "q_limit")[0, 1] == outliers["q_limit"].iloc[0]


def test_the_farthest_samples_are_named_and_do_not_squash_the_others():
    outliers = analysed("plain")[0]["Outliers"].assign(flag=None)
    outliers.loc[:6, "t2"] = 10.0 ** np.arange(2, 9)
    outliers.loc[:6, "flag"] = "t2"
    figure = redrawn("plain", "10_influence", Outliers=outliers)
    panel = figure.axes[0]
    assert [text.get_text() for text in panel.texts] == list(outliers["sample"][[6, 5, 4, 3, 2]])
    across = (panel.transScale + panel.transLimits).transform([(outliers["t2_limit"].min(), 0), (1e8, 0)])[:, 0]
    assert 0.2 < across[0] < across[1] < 1
    assert "log scale" in panel.get_xlabel()
    assert_legible(figure, "far")


def test_without_q_the_influence_figure_shows_t2_and_says_why():
    (sheets, words), figure = analysed("exhausted"), drawn("exhausted", 10)
    train = sheets["Outliers"].query("set == 'train'")
    np.testing.assert_array_equal(points(figure.axes[0], "train"), np.column_stack([train.index + 1, train["t2"]]))
    assert points(figure.axes[0], "training_t2_limit")[0, 1] == train["t2_limit"].iloc[0]
    assert words("label.no_q") in texts(figure)


def test_a_missing_t2_limit_is_not_drawn():
    outliers = analysed("lone")[0]["Outliers"].assign(t2_limit=np.nan, flag=np.nan)
    shown = texts(redrawn("lone", "10_influence", Outliers=outliers))
    assert "95% Q limit" in shown and "95% T² limit" not in shown


def test_sheets_without_samples_are_drawn_without_names():
    sheets, words = analysed("awkward")
    flagged = {**sheets, "Outliers": sheets["Outliers"].assign(flag="q")}
    unnamed = {name: sheet.drop(columns="sample", errors="ignore") for name, sheet in flagged.items()}
    assert any("who-" in text for text in texts(figures.draw("10_influence", flagged, words)))
    for kind in sheets.figures:
        figure = figures.draw(kind.name, unnamed, words)
        assert not any("who-" in text.get_text() for text in figure.findobj(Text)), kind.name


def test_a_second_thread_waits_for_the_style():
    entered = threading.Event()

    def enter():
        with style.figure_style(None):
            entered.set()

    other = threading.Thread(target=enter)
    with style.figure_style(None), style.figure_style(None):
        other.start()
        assert not entered.wait(0.1)
    other.join()
    assert entered.is_set()


def test_thinning_keeps_the_extremes():
    train = analysed("tall")[0]["Predictions"].query("set == 'train'")[["predicted", "residual"]]
    shown = points(drawn("tall", 7).axes[1], "train")
    assert len(shown) < 2 * thinning.MOST_POINTS
    np.testing.assert_array_equal([shown.min(axis=0), shown.max(axis=0)], [train.min(), train.max()])


def test_user_text_stays_text():
    assert {"$x$", "_under", "two lines", "no glyph □"} <= set(texts(drawn("awkward", 5)))
    assert "_产量 $y$" in texts(drawn("awkward", 8))
    assert not any(label.get_parse_math() for label in drawn("awkward", 5).axes[0].get_yticklabels())


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_captions_state_the_limits_of_the_drawing_code(lang):
    words = Words(lang)

    def numbers(case, name):
        caption = words(f"caption.{name}", **analysed(case)[0].parameters)
        return {int(number.replace(",", "")) for number in re.findall(r"[0-9][0-9,]*", caption)}

    assert len(drawn("broad", 4).axes) == marks.MOST_RESPONSES
    for name in ("04_pred_vs_actual", "06_true_vs_pred_line", "07_residual_diagnostics", "08_cross_validation"):
        assert {marks.MOST_RESPONSES, 17} <= numbers("broad", name)
    for name in ("01_score_plot", "03_biplot", "04_pred_vs_actual", "07_residual_diagnostics", "10_influence"):
        assert thinning.MOST_POINTS in numbers("tall", name) - numbers("plain", name)
    assert thinning.MOST_IN_ORDER in numbers("tall", "06_true_vs_pred_line")
    assert marks.MOST_BARS in numbers("plain", "05_variable_importance")
    assert latent.MOST_ARROWS in numbers("plain", "03_biplot")
    assert 3 in numbers("resampled", "04_pred_vs_actual") - numbers("plain", "04_pred_vs_actual")
    assert 30 in numbers("resampled", "05_variable_importance")


def test_chinese_needs_only_the_bundled_font(monkeypatch):
    monkeypatch.setattr(style, "SYSTEM_CJK_FONTS", ())
    sheets, words = analysed("awkward")
    labels = words.section("label")
    assert fonts.needs_cjk(sheets, Words("en").section("label"))
    assert not fonts.needs_cjk(analysed("plain")[0], Words("en").section("label"))
    figure = figures.draw("05_variable_importance", sheets, words)
    assert set(AWKWARD[4:7]) <= set(texts(figure))
    with style.figure_style(fonts.CJK_FONT):
        figure.text(0, 0, "".join(labels.values()))
    figure.savefig(io.BytesIO())  # a missing glyph would warn


def test_same_bytes_whatever_the_settings_of_the_user(tmp_path):
    sheets, words = analysed("lone")
    done = []
    figures.save_figures(figures.Order.of(sheets, words, made(tmp_path / "first"), Spec(dpi=72)), done.append)
    with matplotlib.rc_context({"axes.grid": True, "font.size": 20, "axes.facecolor": "red"}):
        before = dict(matplotlib.rcParams.copy())
        figures.save_figures(figures.Order.of(sheets, words, made(tmp_path / "second"), Spec(dpi=72)), done.append)
        assert dict(matplotlib.rcParams.copy()) == before
    assert done[-1] == 1
    for kind in sheets.figures:
        path = tmp_path / "first" / f"{kind.name}.png"
        assert path.read_bytes() == (tmp_path / "second" / path.name).read_bytes()
    with Image.open(tmp_path / "first" / "01_score_plot.png") as image, io.BytesIO() as saved:
        assert image.mode == "RGB" and image.info["dpi"] == pytest.approx((72, 72), abs=0.02)
        drawn("lone", 1).savefig(saved, dpi=72)
        assert image.size == Image.open(saved).size


def test_importing_the_package_leaves_matplotlib_for_later():
    code = "import sys, plsreport.figures.fonts; sys.exit('matplotlib' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
