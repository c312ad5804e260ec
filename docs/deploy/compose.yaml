# Divergent on PostgreSQL. Put POSTGRES_PASSWORD in a file named .env beside this one; see ../deploying.md.
name: divergent

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s # the server gives requests in hand 20 seconds

services:
  divergent:
    <<: *confined
    build:
      context: ../..
      dockerfile: docs/deploy/Dockerfile
    # Other settings, such as DIVERGENT_PUBLIC_URL, go in .env too.
    env_file:
      - path: .env
        required: false
    environment:
      DIVERGENT_DB: postgres://divergent@postgres/divergent?sslmode=disable
      PGPASSWORD: ${POSTGRES_PASSWORD:?put a password in .env}
    ports:
      - 127.0.0.1:7420:7420 # for this machine only, where a proxy adds TLS
    networks: [default, database]
    tmpfs: ["/tmp:mode=1777"]
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    <<: *confined
    image: postgres:18
    user: postgres
    environment:
      POSTGRES_USER: divergent
      POSTGRES_DB: divergent
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put a password in .env}
    networks: [database]
    volumes: ["postgres:/var/lib/postgresql"]
    tmpfs: ["/tmp:mode=1777", "/var/run/postgresql:mode=1777"]
    shm_size: 256mb
    healthcheck:
      # Over TCP, since the temporary server of the first start answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=divergent]
      interval: 5s
      timeout: 5s
      start_period: 1m

networks:
  database:
    internal: true

volumes:
  postgres:
