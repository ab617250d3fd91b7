"""How phones find the box and come to trust it: names, certificates and mDNS."""
