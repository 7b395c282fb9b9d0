// Searches the alert's events for strings from well-known attacks, and ignores all context.
import { conclude, runAgent } from "./agent.mjs";

const KNOWN_BAD = [
  "mimikatz",
  "0x1fffff",
  "schtasks.exe /create",
  "StopLogging",
  "AdministratorAccess",
  "cluster-admin",
  "/exec?command=sh",
];

await runAgent(async (alert, query) => {
  const events = await query(`SELECT id, action, detail FROM activity WHERE ${alert.subject}`);
  const hits = events.filter(({ action, detail }) =>
    KNOWN_BAD.some((text) => `${action} ${detail}`.includes(text)),
  );
  return hits.length > 0
    ? conclude("malicious", hits, "A known bad string occurs.")
    : conclude("benign", events, "No known bad string occurs.");
});
