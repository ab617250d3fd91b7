"""What the household has asked to be remembered."""
