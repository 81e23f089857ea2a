-- That the reader has read a version, and in which frame: a role-play, or an announced paste.
CREATE TABLE readings (
    owner_id {uuid} NOT NULL,
    version_seq BIGINT NOT NULL,
    reader TEXT NOT NULL,  -- its name and version, or '' while a later one has yet to read this
    frame INTEGER NOT NULL,
    next_frame INTEGER NOT NULL,  -- that it leaves the person's next turn in
    sensitive TEXT NOT NULL DEFAULT '[]',  -- JSON: the start and stop of each such sentence
    PRIMARY KEY (owner_id, version_seq),
    FOREIGN KEY (owner_id, version_seq) REFERENCES versions (owner_id, seq) ON DELETE CASCADE
) {clustered};

-- A span that the reader marked.
CREATE TABLE statements (
    owner_id {uuid} NOT NULL,
    seq BIGINT NOT NULL,
    version_seq BIGINT NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    wording BIGINT NOT NULL,  -- a hash of its words
    voice INTEGER NOT NULL,  -- the person's own, borrowed, or to be forgotten
    likelihood INTEGER NOT NULL,  -- of that voice, in thousandths
    subject INTEGER NOT NULL,  -- a position in SUBJECTS
    certainty INTEGER NOT NULL,  -- of the subject, in thousandths
    marks INTEGER NOT NULL,
    embedding {bytes} NOT NULL,  -- a signed byte for each dimension
    PRIMARY KEY (owner_id, seq),
    FOREIGN KEY (owner_id, version_seq) REFERENCES versions (owner_id, seq) ON DELETE CASCADE
);
CREATE INDEX statements_by_version ON statements (owner_id, version_seq);

-- One statement follows, replaces or repeats another.
CREATE TABLE successions (
    owner_id {uuid} NOT NULL,
    earlier_seq BIGINT NOT NULL,  -- by when it was said
    later_seq BIGINT NOT NULL,
    strength INTEGER NOT NULL,
    PRIMARY KEY (owner_id, earlier_seq, later_seq),
    FOREIGN KEY (owner_id, earlier_seq) REFERENCES statements (owner_id, seq) ON DELETE CASCADE,
    FOREIGN KEY (owner_id, later_seq) REFERENCES statements (owner_id, seq) ON DELETE CASCADE
) {clustered};
CREATE INDEX successions_by_later ON successions (owner_id, later_seq);

-- A turn is read after the one before it.
DROP INDEX items_by_session;
CREATE INDEX items_by_session ON items (owner_id, session_id, seq) WHERE session_id IS NOT NULL;

-- What the sentence model read waits for the reader. Sentences stay, for search alone.
INSERT INTO todo (owner_id, task, version_seq)
SELECT DISTINCT owner_id, 'read', version_seq FROM sentences WHERE true ON CONFLICT DO NOTHING;

-- What the person wants in every brief. It goes with its source.
CREATE TABLE pins (
    owner_id {uuid} NOT NULL,
    item_id TEXT NOT NULL,
    wording BIGINT NOT NULL,  -- of a statement, or 0 for the whole item
    PRIMARY KEY (owner_id, item_id, wording),
    FOREIGN KEY (owner_id, item_id) REFERENCES items (owner_id, id) ON DELETE CASCADE
) {clustered};
