"""Deciding every change, and every refusal, before the first edit. Pure."""
