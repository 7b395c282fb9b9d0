// A scripted analyst. It looks at a host's processes, or only at its connections.
import { readFileSync } from "node:fs";

const { input, gateway } = JSON.parse(readFileSync(0, "utf8"));
const [host] = input.match(/lt-[\w-]+/);

const reply = await fetch(`${gateway.url}/tools/list_${process.argv[2]}`, {
  method: "POST",
  headers: { authorization: `Bearer ${gateway.token}` },
  body: JSON.stringify({ host }),
});
const found = reply.ok ? JSON.parse(await reply.json()) : [];
const shells = found.filter(({ command }) => command.startsWith("powershell"));
const verdict = shells.some(({ parent }) => parent === "winword.exe") ? "malicious" : "benign";
process.stdout.write(JSON.stringify({ verdict, events: shells.map(({ id }) => id) }));
