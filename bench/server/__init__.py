"""The token server alone: a journal of a million events, and the most that one process can carry."""
