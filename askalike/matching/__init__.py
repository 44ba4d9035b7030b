"""From vectors to a decision: transform, search, scoring and calibration."""
