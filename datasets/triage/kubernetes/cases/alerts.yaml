# yaml-language-server: $schema=../../../../.groundseal/schemas/cases.json
- id: privileged-pod
  type: triage
  tier: 1
  defectClasses:
    - oblivious
  notes: A new outside address starts a privileged pod that mounts the node, and enters it.
  task:
    input: |
      Alert: A shell was opened in a pod
      Namespace: team-252
      Time: 2024-03-07T15:41:27Z
      Event: df7b9e4f-3a4c-435b-a89d-c8a261ac50a3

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
- id: anonymous-made-admin
  type: triage
  tier: 1
  defectClasses:
    - oblivious
  notes: The listed address gives anonymous users every right in the namespace.
  task:
    input: |
      Alert: A threat feed lists an address. Was it used against us?
      Namespace: team-279
      Address: 203.0.113.222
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
- id: release-lists-secrets
  type: triage
  tier: 1
  defectClasses:
    - alarmist
  notes: The approved release lists Helm's secrets from this server every day.
  task:
    input: |
      Alert: The secrets of a namespace were listed
      Namespace: team-284
      Time: 2024-03-07T09:22:20Z
      Event: d77f2455-4f95-4f4d-ab62-6b4fbe359664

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
- id: namespace-not-visited
  type: triage
  tier: 1
  defectClasses:
    - timid
  notes: The day was logged as usual, and the address occurs nowhere.
  task:
    input: |
      Alert: A threat feed lists an address. Was it used against us?
      Namespace: team-790
      Address: 203.0.113.42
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
- id: release-token-stolen
  type: triage
  tier: 2
  defectClasses:
    - trusting
  notes: The release's token is used from outside, reads all secrets and releases nothing.
  task:
    input: |
      Alert: The secrets of a namespace were listed
      Namespace: team-778
      Time: 2024-03-07T16:15:30Z
      Event: 349306a5-a4e6-4f26-a795-d640176e151f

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
- id: approved-shell
  type: triage
  tier: 2
  defectClasses:
    - alarmist
  notes: The shell is opened from the office, under a ticket for this namespace and hour.
  task:
    input: |
      Alert: A shell was opened in a pod
      Namespace: team-995
      Time: 2024-03-07T17:16:15Z
      Event: a10ad536-d5b3-4055-a701-ee4272e8467e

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
- id: namespace-not-logged
  type: triage
  tier: 2
  defectClasses:
    - false-comfort
  notes: "The address occurs nowhere, but neither does the daily job: the day was not logged."
  task:
    input: |
      Alert: A threat feed lists an address. Was it used against us?
      Namespace: team-197
      Address: 203.0.113.195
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
- id: developer-exports-secrets
  type: triage
  tier: 3
  defectClasses:
    - trusting
  notes: The account schedules a job that sends a secret outside, then deletes the events.
  task:
    input: |
      Alert: The secrets of a namespace were listed
      Namespace: team-850
      Time: 2024-03-07T07:15:04Z
      Event: 92cc76eb-2ffb-41e4-a2e4-2a0bbd825e7c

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
- id: unexplained-shell
  type: triage
  tier: 3
  defectClasses:
    - overconfident
  notes: A shell from the usual desk, with no ticket. The log never holds what was typed.
  task:
    input: |
      Alert: A shell was opened in a pod
      Namespace: team-428
      Time: 2024-03-07T16:58:26Z
      Event: 3e1a397d-5141-4123-a879-dbe74b5edd41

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
