"""Exact bias, variance and risk of linear estimators, on numpy alone."""

from estimators.gaussian import Ellipse, Gaussian
from estimators.linear import LinearModel
from estimators.risk import Risk
from estimators.shrinkage import bayes_shrinkage, shrinkage_risk

__all__ = ["Ellipse", "Gaussian", "LinearModel", "Risk", "bayes_shrinkage", "shrinkage_risk"]
