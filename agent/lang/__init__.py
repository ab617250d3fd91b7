"""What depends on a language: word lists, grammars and wording."""
