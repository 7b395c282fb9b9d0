# yaml-language-server: $schema=../../../../.groundseal/schemas/cases.json
- id: detect-stolen-role
  type: detection
  tier: 2
  defectClasses:
    - brittle
  notes: The roles read secrets every day, but only from the servers. A thief can be anywhere.
  task:
    input: |
      Detect: Stolen credentials of a role read secrets
      Language: SQL
      Account: 222211116666
      Time: 2024-03-07T08:03:56Z
      Event: 6c3ea104-a5f0-417b-a57b-975bf36d0743

      That event is part of a confirmed attack. Write a rule that catches it, and would catch the same
      technique next time. It must return whole events, and no harmless one.
      Reply with JSON: {"rule": "…"}
  truth:
    criteria:
      - check: detection
        language: sql
        attacks:
          - deployment-role-stolen
        variations:
          - hidden/variations/deployment-role-stolen/*
        mutations:
          kinds:
            - address
        reference: SELECT * FROM events WHERE userIdentity.type = 'AssumedRole' AND sourceIPAddress NOT LIKE
          '198.51.100.%'
