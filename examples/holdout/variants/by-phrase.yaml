description: Writes a rule from the phrase of the message that it is shown.
family: scripted-phrase
command: [node, rule-writer.mjs, phrase]
files: [rule-writer.mjs]
