"""Measuring a matcher on labelled messages."""
