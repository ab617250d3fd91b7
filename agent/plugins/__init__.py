"""Runs the owner's plug-ins, so that none of them can break or hold up a conversation."""

from agent.plugins.hooks import Hooks
from agent.plugins.loading import Plugins

__all__ = ["Hooks", "Plugins"]
