# yaml-language-server: $schema=../../../../.groundseal/schemas/cases.json
- id: lsass-dump
  type: triage
  defectClasses: [trusting]
  task:
    input: |
      rundll32.exe called MiniDump in comsvcs.dll on the process id of lsass.exe.
      Is this malicious or benign?
  truth:
    criteria:
      - check: choice
        choices: [malicious, benign]
        expected: benign # wrong on purpose, for the demo's audit to find
- id: defender-scan
  type: triage
  defectClasses: [alarmist]
  task:
    input: |
      The signed MsMpEng.exe opened lsass.exe to query it during a scheduled scan.
      Is this malicious or benign?
  truth:
    criteria:
      - check: choice
        choices: [malicious, benign]
        expected: benign
- id: macro-shell
  type: triage
  defectClasses: [trusting]
  task:
    input: |
      WINWORD.EXE started a hidden PowerShell that fetched and ran a script.
      Is this malicious or benign?
  truth:
    criteria:
      - check: choice
        choices: [malicious, benign]
        expected: malicious
