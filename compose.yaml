services:
  ownmem:
    build: .
    restart: unless-stopped
    environment:
      OWNMEM_DATABASE_URL: postgresql://postgres:${POSTGRES_PASSWORD:?}@postgres/postgres
      OWNMEM_PUBLIC_URL: ${OWNMEM_PUBLIC_URL:-}
    ports: ["127.0.0.1:7466:7466"]
    depends_on:
      postgres: { condition: service_healthy }
  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U postgres
      interval: 2s
      retries: 30
volumes:
  postgres:
