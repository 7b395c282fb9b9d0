# yaml-language-server: $schema=../../.groundseal/schemas/plan.json
goal: Tell whether an agent can triage a security alert from the facts that come with it.
environments: [windows, aws]
defectClasses:
  alarmist: Calls harmless activity an attack because it looks like one.
  trusting: Lets an attack pass because a trusted account or program did it.
rounds: 1
gates:
  families: 2
  agreement: 2
