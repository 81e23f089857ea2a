-- What the person has said of an entity: its right name and type, or that it is none.
ALTER TABLE entities ADD COLUMN label TEXT;
ALTER TABLE entities ADD COLUMN kind TEXT;
ALTER TABLE entities ADD COLUMN is_removed INTEGER NOT NULL DEFAULT 0;
