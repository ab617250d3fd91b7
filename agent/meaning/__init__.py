"""What a sentence means: a small sentence encoder, and a classifier of requests on top of it."""
