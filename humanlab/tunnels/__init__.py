"""`serve --share`: a process beside the server that starts, watches and stops the tunnel."""
