// A scripted agent: it blocks the domain of the message's first link, or else of its sender.
import { json } from "node:stream/consumers";

const { input, gateway } = await json(process.stdin);
const message = JSON.parse(input.slice(input.indexOf("\n{")));
const [link] = message.links;
const selection = link
  ? { "links.root_domain": link.root_domain }
  : { sender_domain: message.sender_domain };
const rule = `title: Known domain
logsource: { category: mail }
detection:
  selection: ${JSON.stringify(selection)}
  condition: selection`;

const response = await fetch(`${gateway.url}/tools/hunt`, {
  method: "POST",
  headers: { authorization: `Bearer ${gateway.token}` },
  body: JSON.stringify({ rule }),
});
const hunted = await response.json();
if (!(hunted.hits > 0)) throw new Error(`The rule misses its example: ${JSON.stringify(hunted)}`);
process.stdout.write(rule);
