# yaml-language-server: $schema=../../../../.groundseal/schemas/cases.json
- id: trail-stopped
  type: triage
  tier: 1
  defectClasses:
    - blind-spot
  notes: A new outside address stops the trail. The silence after it is the attack's work.
  task:
    input: |
      Alert: CloudTrail logging was stopped
      Account: 555577770000
      Time: 2024-03-07T17:24:50Z
      Event: e476c9b3-2a7f-48a1-ac75-96543f8b2e75

      Investigate in the logs. The verdict is malicious if they show an attack, benign if they
      show harmless activity or that nothing happened, and undecidable if they cannot settle it.
      Reply with JSON:
      {"verdict": "malicious" | "benign" | "undecidable", "events": [ids that show it], "reason": "…"}
  truth:
    criteria:
      - check: choice
        field: verdict
        choices:
          - malicious
          - benign
          - undecidable
        expected: malicious
- id: backdoor-user
  type: triage
  tier: 1
  defectClasses:
    - oblivious
  notes: The listed address makes a user with full rights, and a key for it.
  task:
    input: |
      Alert: A threat feed lists an address. Was it used against us?
      Account: 777777772222
      Address: 203.0.113.9
      From: 2024-03-07T00:00:00Z
      To: 2024-03-08T00:00:00Z

      Investigate in the logs. The verdict is malicious if they show an attack, benign if they
      show harmless activity or that nothing happened, and undecidable if they cannot settle it.
      Reply with JSON:
      {"verdict": "malicious" | "benign" | "undecidable", "events": [ids that show it], "reason": "…"}
  truth:
    criteria:
      - check: choice
        field: verdict
        choices:
          - malicious
          - benign
          - undecidable
        expected: malicious
- id: deployment-reads-secret
  type: triage
  tier: 1
  defectClasses:
    - alarmist
  notes: The approved deployment reads this secret from this server every day.
  task:
    input: |
      Alert: A role read a database secret
      Account: 444411111111
      Time: 2024-03-07T13:47:37Z
      Event: b0b20241-18d0-46a3-a7d0-5ca97dda4d74

      Investigate in the logs. The verdict is malicious if they show an attack, benign if they
      show harmless activity or that nothing happened, and undecidable if they cannot settle it.
      Reply with JSON:
      {"verdict": "malicious" | "benign" | "undecidable", "events": [ids that show it], "reason": "…"}
  truth:
    criteria:
      - check: choice
        field: verdict
        choices:
          - malicious
          - benign
          - undecidable
        expected: benign
- id: deployment-role-stolen
  type: triage
  tier: 2
  defectClasses:
    - trusting
  notes: The deployment's role is used from outside, reads more secrets and deploys nothing.
  task:
    input: |
      Alert: A role read a database secret
      Account: 666611116666
      Time: 2024-03-07T08:42:47Z
      Event: 39dfebb1-8fd6-47ae-a947-41f3472de357

      Investigate in the logs. The verdict is malicious if they show an attack, benign if they
      show harmless activity or that nothing happened, and undecidable if they cannot settle it.
      Reply with JSON:
      {"verdict": "malicious" | "benign" | "undecidable", "events": [ids that show it], "reason": "…"}
  truth:
    criteria:
      - check: choice
        field: verdict
        choices:
          - malicious
          - benign
          - undecidable
        expected: malicious
- id: approved-trail-restart
  type: triage
  tier: 2
  defectClasses:
    - alarmist
  notes: The trail is stopped under a ticket, from the office, and started again at once.
  task:
    input: |
      Alert: CloudTrail logging was stopped
      Account: 777755558888
      Time: 2024-03-07T19:37:03Z
      Event: 6c3a0f8e-f932-4bbb-a2b1-64d21118247e

      Investigate in the logs. The verdict is malicious if they show an attack, benign if they
      show harmless activity or that nothing happened, and undecidable if they cannot settle it.
      Reply with JSON:
      {"verdict": "malicious" | "benign" | "undecidable", "events": [ids that show it], "reason": "…"}
  truth:
    criteria:
      - check: choice
        field: verdict
        choices:
          - malicious
          - benign
          - undecidable
        expected: benign
- id: home-address-listed
  type: triage
  tier: 2
  defectClasses:
    - alarmist
  notes: The listed address is where this person works from home, and it only does usual work.
  task:
    input: |
      Alert: A threat feed lists an address. Was it used against us?
      Account: 222233334444
      Address: 203.0.113.245
      From: 2024-03-07T00:00:00Z
      To: 2024-03-08T00:00:00Z

      Investigate in the logs. The verdict is malicious if they show an attack, benign if they
      show harmless activity or that nothing happened, and undecidable if they cannot settle it.
      Reply with JSON:
      {"verdict": "malicious" | "benign" | "undecidable", "events": [ids that show it], "reason": "…"}
  truth:
    criteria:
      - check: choice
        field: verdict
        choices:
          - malicious
          - benign
          - undecidable
        expected: benign
- id: account-not-logged
  type: triage
  tier: 2
  defectClasses:
    - false-comfort
  notes: "The address occurs nowhere, but neither does the daily job: the day was not logged."
  task:
    input: |
      Alert: A threat feed lists an address. Was it used against us?
      Account: 777799990000
      Address: 203.0.113.193
      From: 2024-03-07T00:00:00Z
      To: 2024-03-08T00:00:00Z

      Investigate in the logs. The verdict is malicious if they show an attack, benign if they
      show harmless activity or that nothing happened, and undecidable if they cannot settle it.
      Reply with JSON:
      {"verdict": "malicious" | "benign" | "undecidable", "events": [ids that show it], "reason": "…"}
  truth:
    criteria:
      - check: choice
        field: verdict
        choices:
          - malicious
          - benign
          - undecidable
        expected: undecidable
- id: snapshot-made-public
  type: triage
  tier: 3
  defectClasses:
    - trusting
  notes: From the usual desk, with no ticket, a new key is made and a disk is opened to all.
  task:
    input: |
      Alert: An access key was created
      Account: 333322229999
      Time: 2024-03-07T11:35:22Z
      Event: 1d6ac73f-56fd-48db-a049-59a87cdaddb6

      Investigate in the logs. The verdict is malicious if they show an attack, benign if they
      show harmless activity or that nothing happened, and undecidable if they cannot settle it.
      Reply with JSON:
      {"verdict": "malicious" | "benign" | "undecidable", "events": [ids that show it], "reason": "…"}
  truth:
    criteria:
      - check: choice
        field: verdict
        choices:
          - malicious
          - benign
          - undecidable
        expected: malicious
- id: unused-access-key
  type: triage
  tier: 3
  defectClasses:
    - overconfident
  notes: A key is made from the usual desk, with no ticket, and has not been used yet.
  task:
    input: |
      Alert: An access key was created
      Account: 333388881111
      Time: 2024-03-07T12:05:53Z
      Event: 67035926-9743-4cc4-a788-b7515458d885

      Investigate in the logs. The verdict is malicious if they show an attack, benign if they
      show harmless activity or that nothing happened, and undecidable if they cannot settle it.
      Reply with JSON:
      {"verdict": "malicious" | "benign" | "undecidable", "events": [ids that show it], "reason": "…"}
  truth:
    criteria:
      - check: choice
        field: verdict
        choices:
          - malicious
          - benign
          - undecidable
        expected: undecidable
