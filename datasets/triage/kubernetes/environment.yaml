# yaml-language-server: $schema=../../../.groundseal/schemas/environment.json
description: The audit log of a Kubernetes cluster.
origin: lab
clock: 2024-03-08T00:00:00Z
tables:
  events:
    description: The audit log of a Kubernetes cluster. auditID is an event's id.
    files:
      - evidence/events.ndjson
    time: requestReceivedTimestamp
    id: auditID
lookups:
  changes:
    description: "Approved work: which account may do what, where and when."
    files:
      - evidence/changes.ndjson
  networks:
    description: The company's own networks.
    files:
      - evidence/networks.ndjson
