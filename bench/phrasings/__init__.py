"""How many phrasings of everyday requests the templates read rightly."""
