"""The inference scheduler, the clock, and the upkeep of the process."""
