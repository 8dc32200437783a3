"""A module for each output format. In all of them, a document's text stays text."""
