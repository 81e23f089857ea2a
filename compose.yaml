services:
  ownmem:
    build: .
    restart: unless-stopped
    environment: # each from your shell or from .env; a blank one counts as unset
      OWNMEM_HOME: ${OWNMEM_HOME:-/home/ownmem/data}
      OWNMEM_PORT: ${OWNMEM_PORT:-7466}
      OWNMEM_DATABASE_URL: ${OWNMEM_DATABASE_URL:-postgresql://postgres:${POSTGRES_PASSWORD:?}@postgres/postgres}
      OWNMEM_POOL_SIZE: ${OWNMEM_POOL_SIZE:-}
      OWNMEM_EMBEDDING_MODEL: ${OWNMEM_EMBEDDING_MODEL:-}
      OWNMEM_EMBEDDING_URL: ${OWNMEM_EMBEDDING_URL:-}
      OWNMEM_EMBEDDING_KEY: ${OWNMEM_EMBEDDING_KEY:-}
      OWNMEM_READER: ${OWNMEM_READER:-}
      OWNMEM_LLM_MODEL: ${OWNMEM_LLM_MODEL:-}
      OWNMEM_LLM_URL: ${OWNMEM_LLM_URL:-}
      OWNMEM_LLM_KEY: ${OWNMEM_LLM_KEY:-}
      OWNMEM_TRANSCRIPTION_MODEL: ${OWNMEM_TRANSCRIPTION_MODEL:-}
      OWNMEM_TRANSCRIPTION_URL: ${OWNMEM_TRANSCRIPTION_URL:-}
      OWNMEM_TRANSCRIPTION_KEY: ${OWNMEM_TRANSCRIPTION_KEY:-}
      OWNMEM_DISTIL_INSTRUCTIONS: ${OWNMEM_DISTIL_INSTRUCTIONS:-}
      OWNMEM_ON_CONFLICT: ${OWNMEM_ON_CONFLICT:-}
      OWNMEM_ERASURE_LOG: ${OWNMEM_ERASURE_LOG:-/home/ownmem/erasures/log}
      OWNMEM_REDACT_SECRETS: ${OWNMEM_REDACT_SECRETS:-}
      OWNMEM_KEEP_TURNS_DAYS: ${OWNMEM_KEEP_TURNS_DAYS:-}
      OWNMEM_KEEP_STATEMENTS: ${OWNMEM_KEEP_STATEMENTS:-}
      OWNMEM_IDENTITY_KEY: ${OWNMEM_IDENTITY_KEY:-}
      OWNMEM_AUTH: ${OWNMEM_AUTH:-}
      OWNMEM_HOST: ${OWNMEM_HOST:-0.0.0.0}
      OWNMEM_PUBLIC_URL: ${OWNMEM_PUBLIC_URL:-}
      OWNMEM_JWT_ISSUER: ${OWNMEM_JWT_ISSUER:-}
      OWNMEM_JWT_AUDIENCE: ${OWNMEM_JWT_AUDIENCE:-}
      OWNMEM_JWT_CLIENTS: ${OWNMEM_JWT_CLIENTS:-}
      OWNMEM_JWT_SCOPES: ${OWNMEM_JWT_SCOPES:-}
      OWNMEM_JWKS_URL: ${OWNMEM_JWKS_URL:-}
      OWNMEM_RATE_LIMIT: ${OWNMEM_RATE_LIMIT:-}
      OWNMEM_QUOTA_ITEMS: ${OWNMEM_QUOTA_ITEMS:-}
      HF_HUB_OFFLINE: ${HF_HUB_OFFLINE:-1} # 0 lets it fetch another local embedding model
    ports: ["127.0.0.1:${OWNMEM_PORT:-7466}:${OWNMEM_PORT:-7466}"]
    volumes: ["erasures:/home/ownmem/erasures"] # keep it out of the database's backups
    depends_on:
      postgres: { condition: service_healthy }
  postgres:
    image: pgvector/pgvector:pg18 # pgvector only upgrades a database of an earlier release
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
  erasures:
