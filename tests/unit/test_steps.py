"""Checks what each guided step's text states against the step's parameters and readouts."""

from pprint import pprint
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

from components import labs
from components.views.lesson import get_step_values, load_lesson, render_markdown
from components.views.view import View

NO_ASSERTIONS_MESSAGE = "this step has no assertions; add a case for it"


def compute_readouts(lab_name, **settings):
    lab = labs.load_lab(lab_name)
    return SimpleNamespace(**View(lab, lab.params_class(**settings)).scene.readouts)


def assert_minimum(compute_cost, minimiser, other_arguments):
    minimum = compute_cost(minimiser)
    for argument in other_arguments:
        assert minimum < compute_cost(argument), f"expected less at {minimiser} than at {argument}"


def assert_gain_step(step_name, step):
    default = compute_readouts("gain")
    match step_name:
        case "average":
            assert step.bias == 0
            assert step.gain == approx(step.mmse_gain)
        case "given":
            assert step.prior_mean < step.mean_estimate < step.truth
        case "slice":
            distance = step.truth - step.prior_mean
            assert step.bias == approx((step.gain * step.slope - 1) * distance)
        case "spread":
            assert step.variance == default.variance
            assert step.bias < default.bias < 0
        case "split":
            assert step.mse == step.bias_sq + step.variance
            assert step.bias_sq > 0
        case "small":
            at_prior_mean = compute_readouts("gain", gain=step.gain, truth=1)
            assert at_prior_mean.mse == step.variance < default.variance
        case "larger":
            assert step.j1 < default.j1
            assert step.j2 > default.j2
        case "flat":
            assert step.j1 == 0
            assert compute_readouts("gain", gain=step.gain, truth=-40).mse == step.mse
        case "beyond":
            assert step.mean_estimate > step.truth
            assert step.j1 > 0
            assert step.wins_within == 0
        case "bet":
            assert compute_readouts("gain", truth=1 + step.wins_within).mse == approx(1.5)
            assert step.wins_share == approx(0.939, abs=5e-4)
        case "densities":
            assert step.compare
            assert compute_readouts("gain", gain=2.5 * step.gain).bias == 0
        case _:
            pytest.fail(NO_ASSERTIONS_MESSAGE)


def assert_tradeoff_step(step_name, step):
    def compute_weighted_cost(gain):
        readouts = compute_readouts("gain", gain=gain)
        return readouts.j1 + step.weight * readouts.j2

    match step_name:
        case "sum":
            assert step.mse == step.average_mse == step.j1 + step.j2
        case "cost":
            assert_minimum(compute_weighted_cost, step.gain, [step.gain - 0.01, step.gain + 0.01])
        case "fisher":
            assert step.j1 == 0
            assert step.gain == approx(1 / step.slope)
        case "infinite":
            assert step.gain == step.j2 == 0
            assert step.j1 == approx(step.prior_var)
        case "mmse":
            for noise_var in (0.1, 5):
                assert_minimum(
                    lambda weight, noise_var=noise_var: (
                        compute_readouts("tradeoff", weight=weight, noise_var=noise_var).average_mse
                    ),
                    step.weight,
                    [0.9, 1.1],
                )
        case "dial":
            assert step.shrinkage == approx(1 - step.gain * step.slope)
        case _:
            pytest.fail(NO_ASSERTIONS_MESSAGE)


def assert_navigation_step(step_name, step):
    unbiased = compute_readouts("navigation", weight=0)
    match step_name:
        case "ellipses":
            other_seed = compute_readouts("navigation", seed=5)
            assert step.posterior_axes == approx(other_seed.posterior_axes)
            assert step.posterior_axes[0] < 2.146 * 1.8**0.5
        case "mmse":
            assert 4 < step.centre[0] < 5
            assert 3 < step.centre[1] < 4
            assert step.experiments == 500
        case "fisher":
            assert step.bias_sq == 0
            assert step.mse > compute_readouts("navigation").mse
        case "cautious":
            assert step.variance < 0.1
            assert step.bias_sq > 20 * step.variance
        case "compare":
            for truth, best_weight in [((4, 4), 10), (step.truth, 1), ((8, 0), 0)]:
                assert_minimum(
                    lambda weight, truth=truth: (
                        compute_readouts("navigation", weight=weight, truth=truth).mse
                    ),
                    best_weight,
                    {0, 1, 10} - {best_weight},
                )
        case "formulas":
            assert step.gain_by_measurements == approx(step.gain)
            assert step.gain_by_unknowns == approx(step.gain)
            assert unbiased.gain_by_measurements is None
            assert unbiased.gain_by_unknowns == approx(unbiased.gain)
        case "prior-free":
            assert step.gain.tolist() == unbiased.gain.tolist()
        case "left-inverse":
            assert step.gain_times_a == approx(np.eye(2))
            assert tuple(step.centre) == step.truth
        case "pseudo-inverse":
            assert step.variance < step.pinv_variance
            assert unbiased.variance == approx(unbiased.pinv_variance)
        case "coverage":
            assert step.coverage < 0.5
        case "one-beacon":
            assert step.j1 == approx(1.8)
            assert step.cloud_axes[1] == 0
        case _:
            pytest.fail(NO_ASSERTIONS_MESSAGE)


def assert_convolution_step(step_name, step):
    default = compute_readouts("convolution")
    match step_name:
        case "toeplitz":
            assert step.show_matrix
        case "invert":
            assert step.bias_sq == 0
            assert step.variance > 20 * default.variance
        case "mmse":
            assert step.mse < compute_readouts("convolution", weight=0).mse / 10
        case "flat":
            assert step.bias_sq > 20 * step.variance
            assert step.mse > 3 * default.mse
        case "compare":
            assert_minimum(
                lambda weight: compute_readouts("convolution", weight=weight).mse,
                step.best_weight,
                [0, 1, 100],
            )
        case "directions":
            assert 1 < step.kept < step.samples / 2
        case "blur":
            assert step.resolved < step.samples
            assert step.condition > 1e13
            assert compute_readouts("convolution", kernel="blur", width=3).mse < 30
        case _:
            pytest.fail(NO_ASSERTIONS_MESSAGE)


def assert_shrinkage_step(step_name, step):
    default = compute_readouts("shrinkage")
    match step_name:
        case "rule":
            assert step.variance < step.sample_mean_mse
            assert step.bias < 0
        case "none":
            assert step.bias == 0
            assert compute_readouts("shrinkage", shrinkage=0.01).mse < step.mse
        case "all":
            assert step.variance == 0
            assert step.bias_sq == (step.truth - step.prior_mean) ** 2
        case "risk":
            assert_minimum(
                lambda B: compute_readouts("shrinkage", shrinkage=B).mse,
                step.best_shrinkage,
                [0, 0.3, 0.32, 1],
            )
        case "noise":
            assert step.best_shrinkage > default.best_shrinkage
        case "count":
            assert step.best_shrinkage < default.best_shrinkage
        case "distance":
            assert step.best_shrinkage < default.best_shrinkage
            assert step.mse > step.sample_mean_mse
            assert step.prior_mean == 0
        case "bayes":
            assert_minimum(
                lambda B: compute_readouts("shrinkage", shrinkage=B).bayes_risk,
                step.bayes_shrinkage,
                [0.49, 0.51],
            )
        case "any-prior":
            assert step.bayes_shrinkage == default.bayes_shrinkage
            assert step.posterior_mean_risk < step.bayes_risk
        case "normal":
            assert step.posterior_mean_risk == approx(step.bayes_risk)
        case "bridge":
            tradeoff = compute_readouts(
                "tradeoff", weight=step.weight, slope=1, noise_var=step.noise_var / step.n
            )
            assert tradeoff.shrinkage == approx(step.shrinkage)
        case _:
            pytest.fail(NO_ASSERTIONS_MESSAGE)


def assert_unbiased_step(step_name, step):
    match step_name:
        case "definition":
            assert compute_readouts("unbiased", rate=step.rate, rule="unbiased").bias_sq == 0
        case "bias":
            assert (step.plugin_mean - step.target) ** 2 == approx(step.bias_sq)
            assert step.bias_sq > 0
        case "absurd":
            assert 1 - 2 * step.negative_chance == approx(step.target)
        case "average":
            assert abs(step.sample_unbiased - step.target) < 2 * step.sample_unbiased_se
        case "risk":
            assert step.unbiased_mse > 0.99
            for rate in np.geomspace(1e-4, 300, 30):
                readouts = compute_readouts("unbiased", rate=rate)
                assert readouts.plugin_mse < readouts.unbiased_mse, f"rate={rate}"
        case _:
            pytest.fail(NO_ASSERTIONS_MESSAGE)


def assert_stein_step(step_name, step):
    match step_name:
        case "two":
            assert step.stein_risk == step.mle_risk == 2
        case "paradox":
            assert compute_readouts("stein").stein_risk < step.stein_risk < step.mle_risk
        case "origin":
            assert step.stein_risk == approx(2)
            assert compute_readouts("stein", distance=0, dimension=40).stein_risk == approx(2)
        case "draw":
            assert abs(step.sample_mse - step.stein_risk) < 3 * step.sample_mse_se
        case "positive":
            assert step.positive_part_risk < step.stein_risk
        case "batters":
            assert step.batters_stein_error < step.batters_raw_error / 3
        case _:
            pytest.fail(NO_ASSERTIONS_MESSAGE)


def assert_fitting_step(step_name, step):
    match step_name:
        case "stiff":
            assert step.bias_sq > 10 * step.variance
        case "balanced":
            assert step.bias_sq < 0.01
            assert_minimum(
                lambda degree: compute_readouts("fitting", degree=degree).test_mse,
                step.degree,
                [1, 3, 7, 10],
            )
        case "free":
            default = compute_readouts("fitting")
            assert step.train_mse < default.train_mse
            assert step.test_mse > 2 * default.test_mse
            assert step.bias_sq < 1e-6
        case "descent":
            assert step.train_mse == 0
            assert step.test_mse < compute_readouts("fitting", degree=step.n - 1).test_mse / 100
        case "neighbours":
            assert step.variance == approx(step.noise_var / step.neighbours)
        case "loess":
            wide_span = compute_readouts("fitting", method="loess", span=0.9)
            assert wide_span.bias_sq > step.bias_sq
            assert wide_span.variance < step.variance
        case _:
            pytest.fail(NO_ASSERTIONS_MESSAGE)


def assert_groups_step(step_name, step):
    unpooled = compute_readouts("groups", tau=500)
    match step_name:
        case "raw":
            assert step.most_shrinkage < 0.001
            extreme_indices = [step.estimates.argmin(), step.estimates.argmax()]
            assert step.standard_errors[extreme_indices].min() > np.median(step.standard_errors)
        case "pooled":
            assert set(step.estimates) == {step.pooled_mean}
        case "fitted":
            assert 0 < step.least_shrinkage < step.most_shrinkage < 1
            assert step.shrinkages.argmax() == unpooled.standard_errors.argmax()
        case "intervals":
            error_ratios = step.standard_errors / unpooled.standard_errors
            assert error_ratios.argmin() == step.shrinkages.argmax()
        case "schools":
            assert step.tau_sq == 0
            assert len(set(step.estimates)) == 1
        case "stein":
            assert step.shrinkages == approx(compute_readouts("stein").batters_shrinkage)
        case _:
            pytest.fail(NO_ASSERTIONS_MESSAGE)


def assert_regression_step(step_name, step):
    least_squares = compute_readouts("regression", penalty=0)
    match step_name:
        case "least-squares":
            assert step.distance_from_least_squares == 0
            assert step.coefficients["plot"] < 0 < step.coefficients["rooms"]
        case "ridge":
            assert step.fit_variance < least_squares.fit_variance
            assert step.coefficients["plot"] > least_squares.coefficients["plot"]
        case "gcv":
            assert step.best_penalty > 0
            assert step.gcv < least_squares.gcv
            assert step.loo_error < least_squares.loo_error
        case "too-much":
            assert step.effective_df < 1.5
            assert step.gcv > compute_readouts("regression").gcv
        case _:
            pytest.fail(NO_ASSERTIONS_MESSAGE)


STEP_ASSERTIONS = {
    "gain": assert_gain_step,
    "tradeoff": assert_tradeoff_step,
    "navigation": assert_navigation_step,
    "convolution": assert_convolution_step,
    "shrinkage": assert_shrinkage_step,
    "unbiased": assert_unbiased_step,
    "stein": assert_stein_step,
    "fitting": assert_fitting_step,
    "groups": assert_groups_step,
    "regression": assert_regression_step,
}
parametrize_steps = pytest.mark.parametrize(
    ("lab_name", "step"),
    [
        pytest.param(lab_name, step, id=f"{lab_name}-{step.name}")
        for lab_name in labs.NAMES
        for step in labs.load_lab(lab_name).steps
    ],
)


@parametrize_steps
def test_step_values_satisfy_its_assertions(lab_name, step):
    step_values = get_step_values(labs.load_lab(lab_name), step.name)
    pprint(step_values)  # pytest shows captured output only on failure
    STEP_ASSERTIONS[lab_name](step.name, SimpleNamespace(**step_values))


@parametrize_steps
def test_step_has_text_equation_and_consistent_question(lab_name, step):
    section = load_lesson(labs.load_lab(lab_name)).steps[step.name]
    assert "{{" not in section.text + section.question
    assert "undefined" not in section.text
    equation_html = render_markdown(section.equation)
    assert "<math" in equation_html
    assert "\\" not in equation_html
    assert bool(section.question) == (step.before is not None) == (len(section.answers) > 1)


@pytest.mark.parametrize("lab_name", labs.NAMES)
def test_lesson_sections_match_the_steps(lab_name):
    lab = labs.load_lab(lab_name)
    assert list(load_lesson(lab).steps) == [step.name for step in lab.steps]


@pytest.mark.parametrize("lab_name", labs.NAMES)
def test_derivations_render_without_raw_tex(lab_name):
    derivations = load_lesson(labs.load_lab(lab_name)).derivations
    html = "".join(render_markdown(section.text) for section in derivations)
    assert html
    assert "\\" not in html
    assert "$" not in html
