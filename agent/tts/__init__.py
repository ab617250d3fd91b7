"""From a reply's text to its sound: speakable clauses, then a voice."""
