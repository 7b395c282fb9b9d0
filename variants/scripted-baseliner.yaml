description: Compares the session with the account's earlier days.
datasets: [triage]
family: scripted-baseliner
command: [node, scripted/baseliner.mjs]
files: [scripted/baseliner.mjs, scripted/agent.mjs, scripted/activity.mjs, scripted/rules.mjs]
