"""Estimates, intervals and tests: frames in, numbers out."""
