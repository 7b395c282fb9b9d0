description: Guesses from the hour of the day.
datasets: [triage]
family: scripted-guesser
command: [node, scripted/guesser.mjs]
files: [scripted/guesser.mjs, scripted/agent.mjs, scripted/activity.mjs]
