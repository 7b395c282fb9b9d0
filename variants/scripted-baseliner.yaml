family: scripted-baseliner
command: [node, scripted/baseliner.mjs]
files: [scripted/baseliner.mjs, scripted/agent.mjs, scripted/activity.mjs]
