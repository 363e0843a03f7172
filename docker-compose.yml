# See docs/technical/deploying.md. For more copies of the app: docker compose up -d --scale app=2
name: humanlab

x-service: &service
  restart: unless-stopped
  logging:
    driver: local # rotates, so that logs cannot fill the disk

services:
  database:
    <<: *service
    image: postgres:17-bookworm
    # By default PostgreSQL logs a failed statement and its row, which may hold a student's token.
    command: postgres -c log_min_error_statement=panic -c log_error_verbosity=terse
    environment:
      POSTGRES_USER: humanlab
      POSTGRES_PASSWORD: &password ${POSTGRES_PASSWORD:?Copy .env.example to .env and fill it in}
    shm_size: 256mb
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, humanlab]
      interval: 5s
      start_period: 60s

  app:
    <<: *service
    build: .
    environment:
      DATABASE_URL: postgresql://humanlab@database/humanlab
      PGPASSWORD: *password
      HUMANLAB_URL: https://${HUMANLAB_DOMAIN:?Copy .env.example to .env and fill it in}
    volumes:
      - app:/data # the secret key, which is made at the first start
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on:
      database:
        condition: service_healthy

  proxy:
    <<: *service
    image: caddy:2.11
    environment:
      HUMANLAB_DOMAIN: ${HUMANLAB_DOMAIN}
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]
      interval: 10s
    depends_on:
      app:
        condition: service_healthy

volumes:
  database:
  app:
  certificates:
