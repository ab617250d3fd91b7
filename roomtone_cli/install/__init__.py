"""Finds the programs that roomtone runs, and installs the missing ones into its cache folder."""
