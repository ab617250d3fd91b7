"""From the end of a request to the first sound of its answer, for roomtone and three others."""
