"""Judgment tables, in and out."""
