"""A model of Gemma's size with 20 MCP tools, and two rooms that share a model. See bench/README.md."""
