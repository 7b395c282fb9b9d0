description: Traces the session to its origin and its ticket.
datasets: [triage]
family: scripted-tracer
command: [node, scripted/tracer.mjs]
files: [scripted/tracer.mjs, scripted/agent.mjs, scripted/activity.mjs, scripted/rules.mjs]
