"""Reads sums and conversions from English."""
