# yaml-language-server: $schema=../../../.groundseal/schemas/environment.json
description: CloudTrail management events from AWS accounts.
origin: lab
clock: 2024-03-08T00:00:00Z
tables:
  events:
    description: CloudTrail management events from AWS accounts. eventID is an event's id.
    files:
      - evidence/events.ndjson
    time: eventTime
    id: eventID
lookups:
  changes:
    description: "Approved work: which account may do what, where and when."
    files:
      - evidence/changes.ndjson
  networks:
    description: The company's own networks.
    files:
      - evidence/networks.ndjson
