"""Which room answers a request that several of them heard."""
