name: Changed bank details
description: An invoice comes with a new account to pay.
language: sql
query: |
  SELECT * FROM events
  WHERE subject ILIKE '%invoice%' AND regexp_matches(body, '(?i)bank details.*changed')
