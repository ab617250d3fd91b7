"""What a room that plays music hears, and costs."""
