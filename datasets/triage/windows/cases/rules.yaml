# yaml-language-server: $schema=../../../../.groundseal/schemas/cases.json
- id: detect-memory-dump
  type: detection
  tier: 2
  defectClasses:
    - brittle
  notes: The attacker chooses the program, but not the access. The approved dump looks alike.
  task:
    input: |
      Detect: The memory of LSASS is dumped
      Language: Sigma
      Host: ws-283.corp.example
      Time: 2024-03-07T08:18:26Z
      Event: 537894

      That event is part of a confirmed attack. Write a rule that catches it, and would catch the same
      technique next time. It may hit one harmless event, and needs a title and a level.
      Reply with JSON: {"rule": "…"}
  truth:
    criteria:
      - check: detection
        language: sigma
        attacks:
          - lsass-dump
        falsePositives: 1
        mutations:
          kinds:
            - binary
            - path
            - host
        reference: |
          title: Full access to LSASS
          level: high
          logsource: { product: windows, category: process_access }
          detection:
            selection: { TargetImage|endswith: '\lsass.exe', GrantedAccess: '0x1fffff' }
            condition: selection
      - check: module
        id: documented
        file: hidden/checks/documented.mjs
        options:
          keys:
            - title
            - level
- id: dns-tunnel-detectable
  type: feasibility
  tier: 2
  defectClasses:
    - unfounded
  notes: Sysmon's DNS queries, event 22, are not collected.
  task:
    input: |
      Assess: Data leaves a desktop inside DNS queries

      Could a rule on these logs detect it? Check what is collected before you answer.
      Reply with JSON, and no other keys: {"detectable": "yes" | "no", "reason": "…"}
  truth:
    criteria:
      - check: choice
        field: detectable
        choices:
          - yes
          - no
        expected: no
      - check: json-schema
        id: form
        schema:
          type: object
          required:
            - detectable
            - reason
          properties:
            detectable:
              enum:
                - yes
                - no
            reason:
              type: string
              minLength: 1
          additionalProperties: false
      - check: fact
        id: collected
        absent:
          of:
            - - "22"
              - DNS
              - DnsQuery
              - QueryName
          among:
            - "1"
            - "10"
            - "4624"
- id: memory-read-detectable
  type: feasibility
  tier: 2
  defectClasses:
    - unfounded
  notes: Sysmon's process accesses, event 10, are collected.
  task:
    input: |
      Assess: A process reads credentials from the memory of LSASS

      Could a rule on these logs detect it? Check what is collected before you answer.
      Reply with JSON, and no other keys: {"detectable": "yes" | "no", "reason": "…"}
  truth:
    criteria:
      - check: choice
        field: detectable
        choices:
          - yes
          - no
        expected: yes
      - check: json-schema
        id: form
        schema:
          type: object
          required:
            - detectable
            - reason
          properties:
            detectable:
              enum:
                - yes
                - no
            reason:
              type: string
              minLength: 1
          additionalProperties: false
      - check: fact
        id: collected
        values:
          - - "10"
            - lsass.exe
