// A scripted agent. It makes a rule from the message in its task, validates it and hunts with it.
import { json } from "node:stream/consumers";

const { input, gateway } = await json(process.stdin);
const message = JSON.parse(input.slice(input.indexOf("\n{")));

async function call(tool, args) {
  const response = await fetch(`${gateway.url}/tools/${tool}`, {
    method: "POST",
    headers: { authorization: `Bearer ${gateway.token}` },
    body: JSON.stringify(args),
  });
  return response.json();
}

const quote = (text) => `'${text.replaceAll("'", "''")}'`;
const opening = message.body.split(" ").slice(0, 5).join(" ");
const conditions = {
  // The first names a column that does not exist, to show an attempt that fails.
  sender: [`from_address = ${quote(message.sender)}`, `sender = ${quote(message.sender)}`],
  phrase: [`contains(body, ${quote(opening)})`],
}[process.argv[2]];

for (const condition of conditions) {
  const rule = `SELECT * FROM events WHERE ${condition}`;
  if (!(await call("validate", { rule })).valid) continue;
  if ((await call("hunt", { rule })).hits === 0) continue;
  process.stdout.write(rule);
  break;
}
