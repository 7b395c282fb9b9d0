-- An outsider says that a password is about to expire.
SELECT * FROM events
WHERE subject ILIKE '%password expires%' AND sender NOT LIKE '%@corp.example'
