// What every scripted variant shares: reading the alert, calling the gateway and replying.
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { activityQuery } from "./activity.mjs";

/** Runs `investigate(alert, query)` on the assignment, and prints what it concludes. */
export async function runAgent(investigate) {
  const { input, gateway } = await json(process.stdin);
  const { tables } = await callTool(gateway, "describe", {});
  const activity = activityQuery(tables);
  const query = async (select) => {
    const sql = `WITH activity AS (${activity}) ${select}`;
    return (await callTool(gateway, "query", { query: sql })).rows;
  };
  process.stdout.write(`${JSON.stringify(await investigate(readAlert(input), query))}\n`);
}

export function conclude(verdict, events, reason) {
  return { verdict, events: events.map(({ id }) => id), reason };
}

export function quote(text) {
  return `'${String(text).replaceAll("'", "''")}'`;
}

/** An alert names either an event, or an address and a period. */
function readAlert(input) {
  const field = (name) => new RegExp(`^(?:${name}): (.+)$`, "m").exec(input)?.[1];
  const [event, address] = [field("Event"), field("Address")];
  const scope = field("Host|Account|Namespace");
  const [from, to] = [field("From|Time"), field("To|Time")].map(Date.parse);
  const period = `scope = ${quote(scope)} AND time BETWEEN ${from} AND ${to}`;
  const subject = event ? `id = ${quote(event)}` : `${period} AND address = ${quote(address)}`;
  // `period` and `subject` are conditions on `activity`.
  return { scope, from, to, period, subject };
}

// node:http starts faster than fetch, and every run is a new process.
async function callTool({ url, token }, name, args) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const response = await new Promise((resolve, reject) => {
    request(`${url}/tools/${name}`, { method: "POST", headers, agent: false }, resolve)
      .on("error", reject)
      .end(JSON.stringify(args));
  });
  const body = await json(response);
  if (response.statusCode !== 200) throw new Error(`${name}: ${JSON.stringify(body.error)}`);
  return body;
}
