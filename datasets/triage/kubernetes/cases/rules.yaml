# yaml-language-server: $schema=../../../../.groundseal/schemas/cases.json
- id: quiet-secret-listing
  type: tuning
  tier: 3
  defectClasses:
    - silencing
  notes: A stolen token has the release's name and client. Only its address sets it apart.
  task:
    input: |
      Tune: SELECT * FROM events WHERE verb = 'list' AND objectRef.resource = 'secrets'

      This rule fires many times a day. Look at what it hits, and give an SQL condition for the events
      to leave out. No routine work may remain, and every attack must.
      Reply with JSON: {"exclusion": "…"}
  truth:
    criteria:
      - check: exclusion
        rule: SELECT * FROM events WHERE verb = 'list' AND objectRef.resource = 'secrets'
        attacks:
          - release-token-stolen
          - developer-exports-secrets
        mutations:
          kinds:
            - address
        reference: sourceIPs[1] LIKE '198.51.100.%'
