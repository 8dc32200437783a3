"""A cue's payload: what is visible in it, and how its tags survive a break."""
