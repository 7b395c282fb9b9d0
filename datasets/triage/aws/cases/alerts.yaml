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
      Account: 777766666666
      Time: 2024-03-07T19:35:01Z
      Event: 9766884c-8748-4ec7-aa2a-e42e7ab71187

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
      Account: 777744447777
      Address: 203.0.113.137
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
      Account: 333333334444
      Time: 2024-03-07T17:43:28Z
      Event: 262346ce-c155-42f6-ae6f-85b6f8735c40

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
      Account: 444466669999
      Time: 2024-03-07T07:35:57Z
      Event: 8d5340ab-1f00-4aba-ab20-b8aefc2be297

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
      Account: 999955556666
      Time: 2024-03-07T16:53:54Z
      Event: 6a3092d9-7d0f-45ca-a02a-d3d37df5fb1d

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
      Account: 777799992222
      Address: 203.0.113.187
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
      Account: 777744446666
      Address: 203.0.113.224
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
      Account: 444411118888
      Time: 2024-03-07T18:23:03Z
      Event: 8a1e9976-c75b-4965-a9bc-9e143e9f0fb9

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
      Account: 777711118888
      Time: 2024-03-07T11:33:28Z
      Event: f5bfe858-0b35-42d7-a0c0-5d9a50afc8f5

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
