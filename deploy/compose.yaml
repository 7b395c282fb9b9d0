# A shared store, a Temporal server and workers on one machine. See docs/operations.md.
name: groundseal

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: groundseal
      POSTGRES_PASSWORD: &password ${STORE_PASSWORD:?Set it in deploy/.env.}
      POSTGRES_DB: groundseal
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["store:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the server that prepares a new volume listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=groundseal]
      interval: 5s
      retries: 24

  # The single-process server that groundseal starts by itself. It has no authentication.
  temporal:
    image: temporalio/temporal:1.9.1
    restart: unless-stopped
    command:
      - server
      - start-dev
      - --headless
      - --ip=0.0.0.0
      - --db-filename=/home/temporal/temporal.db
      - --sqlite-pragma=journal_mode=WAL
      - --sqlite-pragma=synchronous=NORMAL
      - --dynamic-config-value=frontend.enableServerVersionCheck=false
    ports: ["127.0.0.1:7233:7233"]
    volumes: ["progress:/home/temporal"]
    healthcheck:
      test: [CMD, temporal, operator, cluster, health, --address=127.0.0.1:7233]
      interval: 5s
      retries: 24

  worker:
    build: { context: .., dockerfile: deploy/Dockerfile }
    restart: unless-stopped
    init: true
    command:
      - worker
      - --workspace=${WORKSPACE_ID:?Set it in deploy/.env, to the text of .groundseal-id.}
      - --slots=${SLOTS:-5}
      - --monitor=0.0.0.0:9464
    environment:
      GROUNDSEAL_STORE_URL: postgres://groundseal@postgres/groundseal
      PGPASSWORD: *password
      TEMPORAL_ADDRESS: temporal:7233
    env_file: [{ path: keys.env, required: false }]
    deploy: { replicas: "${WORKERS:-3}" }
    depends_on:
      postgres: { condition: service_healthy }
      temporal: { condition: service_healthy }
    # Runs that are under way are paid for, and a worker finishes them before it stops.
    stop_grace_period: 15m
    cap_drop: [ALL]
    # For bubblewrap: to make namespaces, to mount, and to mount /proc.
    security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]
    healthcheck:
      test:
        - CMD
        - node
        - --eval
        - 'fetch("http://127.0.0.1:9464/readyz").then(({ ok }) => process.exit(ok ? 0 : 1))'
      interval: 15s
      timeout: 10s
      start_period: 30s

volumes:
  store:
  progress:
