"""Typed references such as "supra note 12", and matching notes between versions. Pure."""
