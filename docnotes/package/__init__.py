"""A zip file, a Flat OPC file or a python-docx Document, seen as parts."""
