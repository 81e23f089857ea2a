-- What an item is known by if it is sent or imported again. It is never made from its text.
ALTER TABLE items ADD COLUMN mark TEXT;

-- The marks of deleted items, so that those do not come back.
CREATE TABLE tombstones (
    owner_id {uuid} NOT NULL,
    mark TEXT NOT NULL,
    item_id TEXT NOT NULL,
    PRIMARY KEY (owner_id, mark)
) {clustered};
