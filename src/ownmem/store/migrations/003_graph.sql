-- Names and relations are found again. The old ones stand until then.
INSERT INTO todo (owner_id, task, version_seq)
SELECT owner_id, 'extract', seq FROM versions WHERE retired_at IS NULL ON CONFLICT DO NOTHING;
