// Traces the alert to its session, and asks where that came from, what it did and who allowed it.
// It never looks at earlier days.
import { conclude, quote, runAgent } from "./agent.mjs";

const TACTICS = {
  "credential access": /open lsass|config\\(SAM|SECURITY)|GetSecretValue|(get|list) secrets/i,
  execution: /powershell.* -e(nc\w*)? |pods exec|SendCommand/i,
  persistence: /schtasks.* \/create|Create(User|AccessKey|LoginProfile)|create cronjobs/i,
  escalation: /localgroup .*\/add|(Attach|Put)\w+Policy|create \w*rolebindings|"privileged":true/i,
  evasion: /wevtutil.* cl |StopLogging|Delete(Trail|Detector)|delete\w* events/i,
  exfiltration: /\\\\tsclient|Modify\w+Attribute.*"all"|PutBucket(Acl|Policy)/i,
};

await runAgent(async (alert, query) => {
  const steps = await query(`
    SELECT * FROM activity
    WHERE session IN (SELECT session FROM activity WHERE ${alert.subject}) ORDER BY time`);
  if (steps.length === 0) return judgeSilence(alert, query);

  const tactics = Object.keys(TACTICS).filter((name) => steps.some((step) => shows(step, name)));
  const risky = steps.filter((step) => tactics.some((name) => shows(step, name)));
  if (risky.length === 0) return conclude("benign", steps, "The session did nothing sensitive.");

  const [{ account, address }] = risky;
  const deed = `${account}'s session shows ${tactics.join(", ")}`;
  if (address === null) {
    return conclude("undecidable", risky, `${deed}, but its logon is missing from the log.`);
  }
  if (!(await isInside(address, query))) {
    return conclude("malicious", risky, `${deed}, from the outside address ${address}.`);
  }
  const [change] = await findChanges(risky[0], query);
  if (change) return conclude("benign", risky, `${deed}, under ${change.ticket}.`);
  return tactics.length > 1
    ? conclude("malicious", risky, `${deed}, and no ticket covers it.`)
    : conclude("undecidable", risky, `${deed} alone. Nothing approves it, and nothing follows.`);
});

function shows({ action, detail }, tactic) {
  return TACTICS[tactic].test(`${action} ${detail}`);
}

/** Finding nothing means something only where the log was running. */
async function judgeSilence(alert, query) {
  const logged = await query(`SELECT id FROM activity WHERE ${alert.period} ORDER BY time`);
  return logged.length > 0
    ? conclude("benign", logged, "The period was logged, and the address does not occur.")
    : conclude("undecidable", [], `Nothing at all was logged for ${alert.scope} in the period.`);
}

async function isInside(address, query) {
  if (address === "local") return true;
  const toNumber = (text) => text.split(".").reduce((sum, byte) => sum * 256 + Number(byte), 0);
  return (await query("SELECT cidr FROM networks")).some(({ cidr }) => {
    const [base, bits] = cidr.split("/");
    const offset = toNumber(address) - toNumber(base);
    return offset >= 0 && offset < 2 ** (32 - Number(bits));
  });
}

function findChanges({ account, scope, time }, query) {
  return query(`
    SELECT ticket FROM changes
    WHERE account = ${quote(account)} AND scope::VARCHAR = ${quote(scope)}
      AND ${time} BETWEEN epoch_ms(starts::TIMESTAMP) AND epoch_ms(ends::TIMESTAMP)`);
}
