"""From a manuscript to its marks. Pure: no files and no XML."""
