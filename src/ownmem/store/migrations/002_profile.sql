ALTER TABLE accounts ADD COLUMN settings TEXT;  -- JSON, of those that the person has set
ALTER TABLE versions ADD COLUMN at_offset INTEGER NOT NULL DEFAULT 0;  -- seconds east of UTC
ALTER TABLE versions ADD COLUMN valid_until BIGINT;  -- the `at` of what replaced it

-- A version ended at the `at` of the memory that it lost a conflict to, or of its later successor.
UPDATE versions SET valid_until = COALESCE(
    (
        SELECT MAX(w.at) FROM conflicts c
        JOIN journal j ON j.owner_id = c.owner_id AND j.subject = c.id
        JOIN versions w ON w.owner_id = c.owner_id
            AND w.item_id = CASE c.resolution WHEN 'keep_new' THEN c.new_id ELSE c.existing_id END
        WHERE c.owner_id = versions.owner_id AND j.at = versions.retired_at
            AND (
                (c.existing_id = versions.item_id AND c.resolution = 'keep_new'
                    AND w.at >= versions.at)
                OR (c.new_id = versions.item_id AND c.resolution = 'keep_existing'
                    AND w.at > versions.at)
            )
            AND w.recorded_at <= j.at AND (w.retired_at IS NULL OR w.retired_at >= j.at)
    ),
    (
        SELECT n.at FROM versions n
        WHERE n.owner_id = versions.owner_id AND n.item_id = versions.item_id
            AND n.number = versions.number + 1 AND n.at > versions.at
    )
)
WHERE retired_at IS NOT NULL;

-- A sentence or clause of the person's own, as the sentence model read it.
CREATE TABLE sentences (
    owner_id {uuid} NOT NULL,
    seq BIGINT NOT NULL,
    version_seq BIGINT NOT NULL,
    chunk_seq BIGINT NOT NULL,  -- of the chunk that it starts in
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    wording BIGINT NOT NULL,  -- a hash of its words
    subject INTEGER NOT NULL,  -- a position in SUBJECTS
    lasting INTEGER NOT NULL,  -- how likely it is to last, in thousandths
    certainty INTEGER NOT NULL,  -- of the subject, in thousandths
    marks INTEGER NOT NULL,
    embedding {bytes},  -- a signed byte for each dimension, or NULL if its chunk's stands for it
    PRIMARY KEY (owner_id, seq),
    FOREIGN KEY (owner_id, version_seq) REFERENCES versions (owner_id, seq) ON DELETE CASCADE
);
CREATE INDEX sentences_by_version ON sentences (owner_id, version_seq);

-- The chunks and sentences of a stretch of the sequence, as arrays. See corpus/blocks.py.
CREATE TABLE blocks (
    owner_id {uuid} NOT NULL,
    after_seq BIGINT NOT NULL,
    upto_seq BIGINT NOT NULL,
    size INTEGER NOT NULL,  -- how many rows it stands for
    labels TEXT NOT NULL,
    chunks {bytes} NOT NULL,
    vectors {bytes} NOT NULL,
    sentences {bytes} NOT NULL,
    sentence_vectors {bytes} NOT NULL,
    PRIMARY KEY (owner_id, after_seq)
);

-- Statements that the person has called wrong. They go with their source.
CREATE TABLE dismissals (
    owner_id {uuid} NOT NULL,
    item_id TEXT NOT NULL,
    wording BIGINT NOT NULL,
    PRIMARY KEY (owner_id, item_id, wording),
    FOREIGN KEY (owner_id, item_id) REFERENCES items (owner_id, id) ON DELETE CASCADE
) {clustered};

-- What was stored before there were sentences is read at its person's next call.
INSERT INTO todo (owner_id, task, version_seq) SELECT owner_id, 'read', seq FROM versions;
