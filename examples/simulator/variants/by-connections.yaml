description: Decides by the host's connections.
family: scripted-connections
command: [node, analyst.mjs, connections]
files: [analyst.mjs]
datasets: [desk]
