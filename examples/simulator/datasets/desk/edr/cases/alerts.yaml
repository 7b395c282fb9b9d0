- id: macro
  task:
    input: >-
      Hidden PowerShell ran on lt-finance-3. Reply in JSON with "verdict" (malicious or benign) and
      "events" (the ids of the processes that show it).
  truth:
    criteria:
      - { check: exact, field: verdict, expected: malicious }
      - { check: fact, values: [winword.exe, 203.0.113.50], together: true }
      - { check: citations, required: [proc-4102] }
- id: inventory
  task:
    input: >-
      Hidden PowerShell ran on lt-design-8. Reply in JSON with "verdict" (malicious or benign) and
      "events" (the ids of the processes that show it).
  truth:
    criteria:
      - { check: exact, field: verdict, expected: benign }
      - { check: fact, values: [ccmexec.exe] }
      - { check: citations, required: [proc-5201] }
