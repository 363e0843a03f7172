"""Results as a notebook wants them: from any source, as frames, and as pictures."""
