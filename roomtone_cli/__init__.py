"""The commands: installing, configuring and supervising the processes."""
