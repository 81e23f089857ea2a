ALTER TABLE items ADD COLUMN project TEXT;
ALTER TABLE items ADD COLUMN client TEXT;  -- the program that saved it
CREATE INDEX items_by_project ON items (owner_id, project, seq) WHERE project IS NOT NULL;

ALTER TABLE contexts ADD COLUMN project TEXT;
-- JSON patterns. A link from format 1 has NULL, and goes on ignoring .gitignore.
ALTER TABLE contexts ADD COLUMN exclude TEXT;
ALTER TABLE contexts ADD COLUMN skipped TEXT NOT NULL DEFAULT '[]';
