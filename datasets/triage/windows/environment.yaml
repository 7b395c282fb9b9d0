# yaml-language-server: $schema=../../../.groundseal/schemas/environment.json
description: Sysmon and Security events from Windows desktops.
origin: lab
clock: 2024-03-08T00:00:00Z
tables:
  events:
    description: Sysmon and Security events from Windows desktops. EventRecordID is an event's id.
    files:
      - evidence/events.ndjson
    time: TimeCreated
    id: EventRecordID
lookups:
  changes:
    description: "Approved work: which account may do what, where and when."
    files:
      - evidence/changes.ndjson
  networks:
    description: The company's own networks.
    files:
      - evidence/networks.ndjson
sigma:
  logsources:
    - product: windows
      category: process_creation
      where:
        EventID: 1
    - product: windows
      category: process_access
      where:
        EventID: 10
    - product: windows
      service: security
      where:
        Channel: Security
    - product: windows
