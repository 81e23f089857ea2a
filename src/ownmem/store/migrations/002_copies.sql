-- A copied item also has a row in `copied_files`, which outlives it. See corpus/copies.py.
INSERT INTO copied_files (owner_id, address, review, digest)
SELECT owner_id, review || ':' || item_id, review, item_id FROM copied_items;
