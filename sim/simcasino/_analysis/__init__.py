"""One question each, from model values to findings."""
