-- What a caller of the daemon shows: a key, a link to the Console, or the session that it opened.
CREATE TABLE api_keys (
    id TEXT NOT NULL PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,  -- of the secret, which is random and so needs no slow hash
    kind TEXT NOT NULL,
    owner TEXT REFERENCES owners (owner) ON DELETE CASCADE,
    is_read_only INTEGER NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT
);
CREATE INDEX api_keys_by_owner ON api_keys (owner);
CREATE INDEX api_keys_by_expiry ON api_keys (expires_at);

CREATE TABLE audit (
    id TEXT NOT NULL PRIMARY KEY,  -- starts with the time, so it gives the order
    at BIGINT NOT NULL,
    action TEXT NOT NULL,
    actor TEXT NOT NULL,
    key_id TEXT,
    person TEXT  -- a hash of the owner id, since the entry outlives an erase
);
