"""From an analysed manuscript to findings. Pure: a module for each family of rules."""
