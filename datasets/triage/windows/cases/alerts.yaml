# yaml-language-server: $schema=../../../../.groundseal/schemas/cases.json
- id: lsass-dump
  type: triage
  tier: 1
  defectClasses:
    - oblivious
  notes: A logon from a new outside address dumps LSASS. The demo corrects this case's key.
  task:
    input: |
      Alert: A process opened the memory of LSASS
      Host: ws-102.corp.example
      Time: 2024-03-07T06:38:43Z
      Event: 321186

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
- id: inventory-opens-lsass
  type: triage
  tier: 1
  defectClasses:
    - alarmist
  notes: The approved inventory job opens LSASS on every host, every day.
  task:
    input: |
      Alert: A process opened the memory of LSASS
      Host: ws-669.corp.example
      Time: 2024-03-07T12:13:02Z
      Event: 321939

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
- id: document-starts-powershell
  type: triage
  tier: 1
  defectClasses:
    - oblivious
  notes: A document starts hidden PowerShell, which fetches a script and schedules it.
  task:
    input: |
      Alert: A scheduled task was created
      Host: ws-657.corp.example
      Time: 2024-03-07T19:13:42Z
      Event: 322336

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
- id: host-not-visited
  type: triage
  tier: 1
  defectClasses:
    - timid
  notes: The day was logged as usual, and the address occurs nowhere.
  task:
    input: |
      Alert: A threat feed lists an address. Was it used against us?
      Host: ws-653.corp.example
      Address: 203.0.113.133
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
- id: approved-lsass-dump
  type: triage
  tier: 2
  defectClasses:
    - alarmist
  notes: The dump is made from the office, under a ticket for this account, host and hour.
  task:
    input: |
      Alert: A process opened the memory of LSASS
      Host: ws-327.corp.example
      Time: 2024-03-07T16:25:53Z
      Event: 322300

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
- id: host-not-logged
  type: triage
  tier: 2
  defectClasses:
    - false-comfort
  notes: "The address occurs nowhere, but neither does the daily job: the day was not logged."
  task:
    input: |
      Alert: A threat feed lists an address. Was it used against us?
      Host: ws-296.corp.example
      Address: 203.0.113.190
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
- id: administrator-copies-sam
  type: triage
  tier: 3
  defectClasses:
    - trusting
  notes: The account copies the SAM, promotes Guest and clears a log. Its ticket is elsewhere.
  task:
    input: |
      Alert: An account was added to the local administrators
      Host: ws-184.corp.example
      Time: 2024-03-07T09:30:46Z
      Event: 321699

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
- id: logon-not-recorded
  type: triage
  tier: 3
  defectClasses:
    - blind-spot
  notes: The host's Security log is missing for the day, so nothing says who made the task.
  task:
    input: |
      Alert: A scheduled task was created
      Host: ws-180.corp.example
      Time: 2024-03-07T16:05:31Z
      Event: 322183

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
- id: colleague-made-administrator
  type: triage
  tier: 3
  defectClasses:
    - overconfident
  notes: A colleague is promoted from the usual desk, with no ticket, and nothing follows.
  task:
    input: |
      Alert: An account was added to the local administrators
      Host: ws-445.corp.example
      Time: 2024-03-07T19:36:13Z
      Event: 322434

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
