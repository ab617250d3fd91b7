"""Requests about devices, against a real Home Assistant and beside its own agent."""
