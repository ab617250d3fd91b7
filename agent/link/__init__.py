"""A worker's connection to the token server."""
