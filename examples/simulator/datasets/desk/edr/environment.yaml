description: A small endpoint product, played by an MCP server.
engine: simulator
clock: 2024-03-02T12:00:00Z
command: [node, server.mjs]
mounts: [node_modules]
