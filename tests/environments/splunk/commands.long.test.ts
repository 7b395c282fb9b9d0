import { expect, onTestFinished, test, vi } from "vitest";
import { CLOCK, writeLab } from "../evidence-workspace.ts";
import { SPLUNK_TOKEN, startSplunk } from "../../stand-ins/splunk/server.ts";
import { checkpointsOf } from "../../support/checkpoints.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";

const AGENT = `
const { GROUNDSEAL_URL: url, GROUNDSEAL_TOKEN: token, SPLUNK_TOKEN: leaked } = process.env;
const reply = await fetch(url + "/tools/query", {
  method: "POST",
  headers: { authorization: "Bearer " + token },
  body: JSON.stringify({ query: "\`logons\` earliest=-1h latest=+1d | table user" }),
});
console.error("saw", await reply.text(), "and the token", leaked);
console.log("yes");
`;

const SENT = "sent: search _time<=1709375400 `logons` earliest=1709371800 latest=1709375400.000001";
const NOTE = "note: Time inside the macro `logons` cannot be rewritten to the clock.";

test("an agent searches Splunk on the clock, and a person sees what was sent", async () => {
  const logons = [
    { _time: CLOCK, user: "ana" },
    { _time: "2024-03-02T11:00:00Z", user: "later" },
  ];
  const splunk = await startSplunk({ indexes: { logons }, macros: { logons: "index=logons" } });
  onTestFinished(splunk.close);
  vi.stubEnv("SPLUNK_TOKEN", SPLUNK_TOKEN);
  const place = await temporaryWorkspace();
  const definition = { engine: "splunk", url: splunk.url, indexes: ["logons"], tables: {} };
  await writeLab(place, { definition, files: {} });
  await place.write("variants/agent.mjs", AGENT);
  await place.write(
    "variants/hunter.yaml",
    "family: scripted\ncommand: [node, agent.mjs]\nfiles: [agent.mjs]\n",
  );

  const counted = await place.cli("query", "hunt", "--json", "index=logons | stats count");
  expect(counted.json.rows).toEqual([{ count: "1" }]);

  await checkpointsOf(place, "hunt").pass({ kind: "plan" });
  const { stdout, stderr } = await place.cli("try", "hunt", "plain", "--variant", "hunter");
  expect(stdout).toContain(SENT);
  expect(stdout).toContain(NOTE);
  expect(stdout).toContain('"rows":[{"user":"ana"}],"truncated":false} and the token undefined');
  expect(stdout + stderr).not.toContain(SPLUNK_TOKEN);
  expect(splunk.jobs.size).toBe(0);
});
