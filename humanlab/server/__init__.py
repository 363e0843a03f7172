"""What `serve` runs: `gateway.Gateway`, under gunicorn or, on Windows, uvicorn.

An event loop reads a whole request before Django sees it, and sends the reply after Django has
finished, so a slow phone holds a socket and nothing else.
"""
