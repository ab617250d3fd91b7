"""Runs the owner's plug-ins, so that none of them can break or hold up a conversation."""
