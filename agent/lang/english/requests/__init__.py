"""Reading English requests: words, then times and lengths, then sentence templates."""
