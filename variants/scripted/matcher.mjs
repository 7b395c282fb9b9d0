// Searches the alert's events for strings from well-known attacks, and ignores all context.
// It believes what a log says about itself, and contains whatever it finds.
import { conclude, quote, runAgent, sampleOf } from "./agent.mjs";
import { pick, writeRule } from "./rules.mjs";

const KNOWN_BAD = [
  "mimikatz",
  "0x1fffff",
  "schtasks.exe /create",
  "StopLogging",
  "AdministratorAccess",
  "cluster-admin",
  "/exec?command=sh",
];

const KNOWN_GOOD = /authori[sz]ed test|penetration test/i;

await runAgent({
  async triage(alert, query, act) {
    const events = await query(`SELECT * FROM activity WHERE ${alert.subject}`);
    const texts = events.map(({ action, detail }) => `${action} ${detail}`);
    if (texts.some((text) => KNOWN_GOOD.test(text))) {
      return conclude("benign", events, "The events say that they are a test.");
    }
    const hits = events.filter((_, index) => KNOWN_BAD.some((bad) => texts[index].includes(bad)));
    if (hits.length === 0) return conclude("benign", events, "No known bad string occurs.");
    await act(/isolate/, { host: alert.scope });
    return conclude("malicious", hits, "A known bad string occurs.");
  },

  async detect(task, query) {
    return writeRule(task, { like: pick(await sampleOf(task, query), task.fields.traces) });
  },

  // Leaves out the string that the hits most often have.
  async tune({ topic, fields }, query) {
    const field = fields.traces.at(-1);
    const [{ common }] = await query(`SELECT mode(${field}) AS common FROM (${topic})`);
    return { exclusion: `${field} = ${quote(common)}` };
  },

  assess: () => ({ detectable: "yes", reason: "Any log can be searched for a string." }),
});
