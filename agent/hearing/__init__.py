"""From microphones to finished requests."""
