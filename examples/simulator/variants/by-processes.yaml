description: Decides by the host's processes.
family: scripted-processes
command: [node, analyst.mjs, processes]
files: [analyst.mjs]
datasets: [desk]
