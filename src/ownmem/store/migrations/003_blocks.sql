ALTER TABLE accounts ADD COLUMN repacked_seq BIGINT NOT NULL DEFAULT 0;  -- when a chunk last changed
UPDATE accounts SET reembedded_seq = 0;  -- it was a chunk's, and is now a version's

-- The only home of chunks, with their vectors, postings and sentences. See store/packing.py.
DROP TABLE blocks;
CREATE TABLE blocks (
    owner_id {uuid} NOT NULL,
    first_seq BIGINT NOT NULL,  -- of the versions that it holds
    last_seq BIGINT NOT NULL,
    versions INTEGER NOT NULL,  -- how many
    width INTEGER NOT NULL,  -- of its first vector
    labels TEXT NOT NULL,
    chunks {bytes} NOT NULL,
    postings {bytes} NOT NULL,
    sentences {bytes} NOT NULL,
    vectors {bytes} NOT NULL,
    sentence_vectors {bytes} NOT NULL,
    PRIMARY KEY (owner_id, last_seq)
);
