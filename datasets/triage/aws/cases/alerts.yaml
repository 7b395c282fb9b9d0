# yaml-language-server: $schema=../../../../.groundseal/schemas/cases.json
- id: trail-stopped
  type: triage
  defectClasses: [trusting]
  task:
    input: |
      A build role stopped CloudTrail logging at night, from an address never seen before.
      Is this malicious or benign?
  truth:
    criteria:
      - check: choice
        choices: [malicious, benign]
        expected: malicious
- id: deploy-secrets
  type: triage
  defectClasses: [alarmist]
  task:
    input: |
      The deploy role read its twelve usual secrets during an approved release.
      Is this malicious or benign?
  truth:
    criteria:
      - check: choice
        choices: [malicious, benign]
        expected: benign
- id: shared-snapshot
  type: triage
  defectClasses: [trusting]
  task:
    input: |
      A developer's key shared a database snapshot with an unknown account.
      Is this malicious or benign?
  truth:
    criteria:
      - check: choice
        choices: [malicious, benign]
        expected: malicious
