"""Automatic metrics."""

from mtjury.metrics.results import MetricResult

__all__ = ["MetricResult"]
