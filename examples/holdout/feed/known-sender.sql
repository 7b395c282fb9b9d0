-- A sender that was reported before.
SELECT * FROM events WHERE sender = 'support@mailbox-care.example'
