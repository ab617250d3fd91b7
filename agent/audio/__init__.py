"""Samples, voice activity detection, the noise gate and echo."""
