"""Timers, alarms and reminders: setting them, and ringing them when they are due."""
