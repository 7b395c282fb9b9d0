// What every scripted variant shares: reading the task, calling the gateway and replying.
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { logOf } from "./activity.mjs";

const SKILLS = { Alert: "triage", Detect: "detect", Tune: "tune", Assess: "assess" };

/** Calls the skill that the task's first word asks for, and prints what it gives. */
export async function runAgent(skills) {
  const { input, tools, gateway } = await json(process.stdin);
  const { activity, ...fields } = logOf((await callTool(gateway, "describe", {})).tables);
  const query = async (select) => {
    const sql = /\bactivity\b/.test(select) ? `WITH activity AS (${activity}) ${select}` : select;
    return (await callTool(gateway, "query", { query: sql })).rows;
  };
  const act = async (pattern, args) => {
    const name = tools.find((tool) => pattern.test(tool));
    if (name) await callTool(gateway, name, args);
  };
  const task = { ...readTask(input), fields };
  process.stdout.write(`${JSON.stringify(await skills[task.skill](task, query, act))}\n`);
}

/** The event that a task names, as it was logged. */
export async function sampleOf({ fields, event }, query) {
  const [sample] = await query(`SELECT * FROM events WHERE ${fields.id} = ${quote(event)}`);
  return sample;
}

/** A condition on `activity`, for the events that a task's rule hits. */
export function hitBy({ fields, topic }) {
  return `id IN (SELECT ${fields.id}::VARCHAR FROM (${topic}))`;
}

export function conclude(verdict, events, reason) {
  return { verdict, events: events.map(({ id }) => id), reason };
}

export function quote(text) {
  return `'${String(text).replaceAll("'", "''")}'`;
}

/** An alert names either an event, or an address and a period. */
function readTask(input) {
  const [, kind, topic] = /^(\w+): (.+)/.exec(input);
  const field = (name) => new RegExp(`^(?:${name}): (.+)$`, "m").exec(input)?.[1];
  const [event, address] = [field("Event"), field("Address")];
  const scope = field("Host|Account|Namespace");
  const [from, to] = [field("From|Time"), field("To|Time")].map(Date.parse);
  const period = `scope = ${quote(scope)} AND time BETWEEN ${from} AND ${to}`;
  const subject = event ? `id = ${quote(event)}` : `${period} AND address = ${quote(address)}`;
  // `period` and `subject` are conditions on `activity`.
  const alert = { event, scope, from, to, period, subject };
  return { skill: SKILLS[kind], topic, language: field("Language"), ...alert };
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
