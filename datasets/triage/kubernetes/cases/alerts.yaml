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
      Namespace: team-603
      Time: 2024-03-07T13:43:41Z
      Event: 4b028ac0-6dbf-4a36-aef2-d870db38dbf2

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
      Namespace: team-988
      Address: 203.0.113.176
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
      Namespace: team-991
      Time: 2024-03-07T08:39:00Z
      Event: b745810d-93a6-470a-a09a-0a2b553b607b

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
      Namespace: team-749
      Address: 203.0.113.238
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
      Namespace: team-222
      Time: 2024-03-07T16:37:22Z
      Event: 88f3c55c-5115-4435-ae41-aacd480e6eea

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
      Namespace: team-388
      Time: 2024-03-07T16:14:50Z
      Event: d640176e-cf39-4959-adcc-1b4114159272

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
      Namespace: team-795
      Address: 203.0.113.101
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
      Namespace: team-645
      Time: 2024-03-07T06:47:34Z
      Event: 424eceb4-9b4c-445f-a957-7186ef1c4b9c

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
      Namespace: team-254
      Time: 2024-03-07T17:16:22Z
      Event: 1484d484-b566-4210-a49e-5481649af751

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
