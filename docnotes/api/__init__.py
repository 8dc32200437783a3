"""The library's functions: they open the files, call the layers in turn, and save."""
