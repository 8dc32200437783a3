"""A plan of changes, made without XML, then a small module for each kind of edit."""
