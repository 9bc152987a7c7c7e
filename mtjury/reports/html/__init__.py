"""The report as one HTML file that asks nothing of the network."""

from mtjury.reports.pseudonyms import pseudonymous
from mtjury.reports.report import Report

__all__ = ["html_report"]


def html_report(report: Report, *, real_names: bool = False) -> str:
    """Verifiers appear under pseudonyms, unless `real_names` asks for their own."""
    from mtjury.reports.html.page import render  # It imports jinja2.

    return render(report if real_names else pseudonymous(report), real_names=real_names)
