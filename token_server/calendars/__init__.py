"""The calendars: those of Home Assistant, CalDAV ones, and iCalendar files."""
