"""One room's conversation: its turns, their queue, and what they leave in the journal."""
