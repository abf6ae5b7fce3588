# Triagist with PostgreSQL. Settings go in .env; see docs/deploy.md.
name: triagist

services:
  triagist:
    build:
      context: .
      args:
        EXTRAS: ${EXTRAS:-}
    env_file: .env
    environment:
      HOST: 0.0.0.0
      PORT: "3000"
      DATA_DIR: /data
      DATABASE_URL: postgresql://triagist@database/triagist
      # Apart from the URL, so that it may hold any character.
      PGPASSWORD: ${POSTGRES_PASSWORD:?put a password for the database in .env}
    ports:
      - 127.0.0.1:3000:3000 # for the proxy or tunnel that provides HTTPS
    volumes:
      - data:/data
    depends_on:
      database:
        condition: service_healthy
    restart: unless-stopped
    stop_grace_period: 35s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  database:
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: triagist
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put a password for the database in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the image's first start runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=triagist]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  data:
  database:
