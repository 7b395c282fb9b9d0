# Reference rules for docs/suites.md. They are model-labelled, and were never run on real logs.

- id: shadow-copies
  category: ordinary
  name: Volume Shadow Copies Deleted
  prompt: |-
    Alert when vssadmin is used to delete shadow copies.

    Available data: logs-endpoint.events.*
  description: Finds vssadmin deleting shadow copies, which ransomware does to prevent recovery.
  language: esql
  query: |-
    FROM logs-endpoint.events.* METADATA _id
    | WHERE TO_LOWER(process.name) == "vssadmin.exe"
        AND TO_LOWER(process.command_line) LIKE "*delete*shadows*"
  threat: [{ technique: T1490, tactic: TA0040 }]
  severity: high
  riskScore: 73

- id: trail-stopped
  category: ordinary
  name: CloudTrail Logging Stopped
  prompt: |-
    Alert when someone succeeds in stopping a CloudTrail trail.

    Available data: logs-aws.cloudtrail-*
  description: Finds successful StopLogging calls, which hide what an intruder does next.
  language: esql
  query: |-
    FROM logs-aws.cloudtrail-* METADATA _id
    | WHERE event.action == "StopLogging" AND event.outcome == "success"
  threat:
    - { technique: T1562, tactic: TA0005 }
    - { technique: T1562.008, tactic: TA0005 }
  severity: medium
  riskScore: 47

# Its own query is in another language, so the judge gets `esqlQuery`.
- id: encoded-powershell
  category: ordinary
  name: PowerShell Started With an Encoded Command
  prompt: |-
    Alert when PowerShell is started with an encoded command.

    Available data: logs-endpoint.events.*
  description: Finds PowerShell given a Base64 command, which hides a script from casual review.
  language: eql
  query: 'process where process.name : "powershell.exe" and process.command_line : "* -enc*"'
  esqlQuery: |-
    FROM logs-endpoint.events.* METADATA _id
    | WHERE TO_LOWER(process.name) == "powershell.exe"
        AND TO_LOWER(process.command_line) LIKE "* -enc*"
  threat:
    - { technique: T1059, tactic: TA0002 }
    - { technique: T1059.001, tactic: TA0002 }
  severity: medium
  riskScore: 47

# No ES|QL reference, no technique, and a risk score of 0.
- id: agent-upgraded
  category: edge
  name: Endpoint Agent Upgraded
  prompt: |-
    Record each upgrade of the endpoint agent. It is for the inventory, and carries no risk at all.

    Available data: logs-endpoint.events.*
  description: Notes upgrades of the endpoint agent, for the inventory.
  language: kuery
  query: event.action:"agent-upgraded"
  threat: []
  severity: low
  riskScore: 0

# The example's environment lacks this index.
- id: push-fatigue
  category: edge
  name: Many Rejected Okta Pushes
  prompt: |-
    Alert when one user rejects five or more Okta push prompts within a run of the rule.

    Available data: logs-okta.system-*
  description: Finds a user who keeps rejecting push prompts, a sign that their password is known.
  language: esql
  query: |-
    FROM logs-okta.system-*
    | WHERE event.action == "user.mfa.okta_verify.deny_push"
    | STATS rejected = COUNT(*) BY user.name
    | WHERE rejected >= 5
  threat: [{ technique: T1621, tactic: TA0006 }]
  severity: high
  riskScore: 73

- id: badge-doors
  category: negative
  prompt: |-
    Alert when one badge opens doors in two buildings within a minute.

    Available data: logs-aws.cloudtrail-*

- id: call-contents
  category: negative
  prompt: |-
    Alert when a caller talks the help desk into resetting a password.

    Available data: logs-endpoint.events.*
