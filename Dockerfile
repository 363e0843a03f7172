# Debian, since the figures' renderer needs glibc.
FROM python:3.11-slim-bookworm

# The font is for the figures.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-liberation \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home humanlab \
    && install --directory --owner humanlab --mode 700 /data

WORKDIR /source
COPY . .
RUN pip install --no-cache-dir -c constraints.txt .

USER humanlab
WORKDIR /data
VOLUME /data
# A hosting service sets PORT.
ENV HUMANLAB_DATA_DIR=/data PYTHONUNBUFFERED=1 PORT=8000
EXPOSE 8000
# With no proxy: Docker passes the host's HTTP_PROXY into its containers.
HEALTHCHECK --interval=10s --timeout=8s --start-period=60s \
    CMD ["python", "-c", "import os, urllib.request as web; web.build_opener(web.ProxyHandler({})).open('http://127.0.0.1:' + os.environ['PORT'] + '/health')"]
CMD ["sh", "-c", "exec humanlab serve --host 0.0.0.0 --port \"$PORT\""]
