"""From a request to the words of a reply, through any OpenAI-compatible server."""
