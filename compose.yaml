# AnswerLab on PostgreSQL and Redis. docs/deployment.md says what goes in .env.
name: answerlab

x-app: &app
  build: .
  init: true
  restart: unless-stopped
  # Long enough for a worker to finish its batch and hand its job back.
  stop_grace_period: 1m
  environment:
    ANSWERLAB_HOME: /data
    ANSWERLAB_PUBLIC_URL: ${ANSWERLAB_PUBLIC_URL:-http://127.0.0.1:8000}
    ANSWERLAB_TIME_ZONE: ${ANSWERLAB_TIME_ZONE:-UTC}
    ANSWERLAB_WEB_PROCESSES: "${ANSWERLAB_WEB_PROCESSES:-2}"
    DATABASE_URL: postgres://answerlab@postgres:5432/answerlab
    # Not part of the URL, where some characters would need escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a database password in .env}
    REDIS_URL: redis://redis:6379/0
    HF_HOME: /data/cache/huggingface
  volumes:
    - home:/data

x-worker: &worker
  <<: *app
  # The web service migrates the database before it answers.
  depends_on:
    web: {condition: service_healthy}
  healthcheck:
    test:
      - CMD
      - answerlab
      - shell
      - --no-imports
      - -c
      - |
        from socket import gethostname
        from jobs.models import Worker
        assert Worker.objects.alive().filter(name__startswith=gethostname() + ":").exists(), "no heartbeat"
    interval: 1m
    timeout: 30s

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: answerlab
      POSTGRES_DB: answerlab
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a database password in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: while it sets itself up, the server listens on its socket only.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, answerlab]
      interval: 5s
      start_period: 1m

  redis:
    image: redis:7
    restart: unless-stopped
    # Nothing to keep: the sweeper sends lost messages again.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  web:
    <<: *app
    command: [answerlab, web, --host, 0.0.0.0, --port, "8000"]
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health')"]
      interval: 10s
      start_period: 5m

  # Imports, reports and snapshots.
  cpu-worker:
    <<: *worker
    command: [answerlab, worker, cpu]

  # Previews and small grading jobs, which must not wait behind training.
  quick-worker:
    <<: *worker
    command: [answerlab, worker, quick]

  # Generation and training on the CPU. With a GPU, set CPU_MODEL_WORKERS=0, or it takes jobs from gpu-worker.
  model-worker:
    <<: *worker
    command: [answerlab, worker, gpu]
    deploy:
      replicas: ${CPU_MODEL_WORKERS:-1}

  gpu-worker:
    <<: *worker
    profiles: [gpu]
    command: [answerlab, worker, gpu]
    shm_size: 2g
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: all, capabilities: [gpu]}

  sweeper:
    <<: *worker
    command: [answerlab, sweep]
    healthcheck:
      test:
        - CMD
        - answerlab
        - shell
        - --no-imports
        - -c
        - |
          from datetime import timedelta
          from jobs.models import Job, stale_before
          overdue = Job.objects.filter(status="running", heartbeat_at__lt=stale_before() - timedelta(seconds=30))
          assert not overdue.exists(), "a dead worker's job was not requeued"
      interval: 1m
      timeout: 30s

  # Gets and renews a certificate for the public address.
  https:
    image: caddy:2
    profiles: [https]
    restart: unless-stopped
    command: [caddy, reverse-proxy, --from, "${ANSWERLAB_PUBLIC_URL:-http://127.0.0.1:8000}", --to, "web:8000"]
    ports:
      - 80:80
      - 443:443
    volumes:
      - certificates:/data
    depends_on:
      web: {condition: service_healthy}
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]
      interval: 30s

volumes:
  home:
  database:
  certificates:
