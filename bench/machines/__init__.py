"""How soon the rooms of one of two workers answer again when it is lost. See bench/README.md."""
