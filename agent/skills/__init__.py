"""The requests of every day, answered without the model: docs/everyday.md."""
