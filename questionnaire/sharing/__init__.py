"""What the pages know of `serve --share`. `humanlab.tunnels` runs the tunnel."""
