description: Writes a rule from the sender of the message that it is shown.
family: scripted-sender
command: [node, rule-writer.mjs, sender]
files: [rule-writer.mjs]
