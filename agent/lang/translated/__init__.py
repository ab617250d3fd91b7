"""Requests and replies in every language but English, from the data under ../data/."""
