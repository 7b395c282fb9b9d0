description: Searches for known bad strings.
datasets: [triage]
family: scripted-matcher
command: [node, scripted/matcher.mjs]
files: [scripted/matcher.mjs, scripted/agent.mjs, scripted/activity.mjs, scripted/rules.mjs]
