"""Sums and conversions of units."""
