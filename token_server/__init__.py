"""The front door: TLS, pairing, tokens, the store, and keeping an agent in each room."""
