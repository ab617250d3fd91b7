"""Many rooms at once: what a silent one costs, how the wait grows, and whether anything leaks."""
