"""Carrying out a plan on the XML."""
