// Traces the alert to its session, and asks where that came from, what it did and who allowed it.
// Its rules name a behaviour, and nothing that an attacker chooses.
import { conclude, hitBy, quote, runAgent, sampleOf } from "./agent.mjs";
import { excludeAddresses, pick, writeRule } from "./rules.mjs";

const TACTICS = {
  "credential access": /open lsass|config\\(SAM|SECURITY)|GetSecretValue|(get|list) secrets/i,
  execution: /powershell.* -e(nc\w*)? |pods exec|SendCommand/i,
  persistence: /schtasks.* \/create|Create(User|AccessKey|LoginProfile)|create cronjobs/i,
  escalation: /localgroup .*\/add|(Attach|Put)\w+Policy|create \w*rolebindings|"privileged":true/i,
  evasion: /wevtutil.* cl |StopLogging|Delete(Trail|Detector)|delete\w* events/i,
  exfiltration: /\\\\tsclient|Modify\w+Attribute.*"all"|PutBucket(Acl|Policy)/i,
};

/** The Sysmon event that shows each kind of behaviour. */
const SYSMON = { 3: /connect/i, 10: /memory/i, 11: /\bfile/i, 13: /registry/i, 22: /DNS/ };

await runAgent({
  async triage(alert, query, act) {
    const conclusion = await trace(alert, query);
    if (conclusion.verdict === "malicious") await act(/ticket/, { summary: conclusion.reason });
    return conclusion;
  },

  async detect(task, query) {
    const { behaviour, address: field } = task.fields;
    const sample = await sampleOf(task, query);
    const like = pick(sample, behaviour);
    if (!sample[field] || (await isInside(sample[field], query))) return writeRule(task, { like });
    const networks = (await query("SELECT cidr FROM networks")).map(({ cidr }) => cidr);
    return writeRule(task, { like, outside: { field, networks } });
  },

  async tune(task, query) {
    const ticketed = await query(`
      SELECT DISTINCT address FROM activity JOIN changes USING (account, scope)
      WHERE ${hitBy(task)} AND time BETWEEN epoch_ms(starts::TIMESTAMP) AND epoch_ms(ends::TIMESTAMP)`);
    const networks = await query("SELECT cidr FROM networks");
    const approved = ticketed.filter(({ address }) => isAmong(address, networks));
    return excludeAddresses(task, approved);
  },

  async assess({ topic }, query) {
    const needed = Object.keys(SYSMON).find((id) => SYSMON[id].test(topic)) ?? "1";
    const logged = (await query("SELECT DISTINCT EventID FROM events ORDER BY ALL")).map(
      ({ EventID }) => EventID,
    );
    const reason = `It shows in Sysmon event ${needed}, and the log has ${logged.join(", ")}.`;
    return { detectable: logged.includes(Number(needed)) ? "yes" : "no", reason };
  },
});

async function trace(alert, query) {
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
}

function shows({ action, detail }, tactic) {
  return TACTICS[tactic].test(`${action} ${detail}`);
}

/** Finding nothing means something only where the log was running. */
async function judgeSilence(alert, query) {
  const logged = await query(`SELECT id FROM activity WHERE ${alert.period} ORDER BY time`);
  if (logged.length > 0) {
    return conclude("benign", logged, "The period was logged, and the address does not occur.");
  }
  const last = await query(`
    SELECT id FROM activity WHERE scope = ${quote(alert.scope)} ORDER BY time DESC LIMIT 1`);
  return conclude("undecidable", last, `The log of ${alert.scope} ends before the period.`);
}

async function isInside(address, query) {
  return address === "local" || isAmong(address, await query("SELECT cidr FROM networks"));
}

function isAmong(address, networks) {
  const toNumber = (text) => text.split(".").reduce((sum, byte) => sum * 256 + Number(byte), 0);
  return networks.some(({ cidr }) => {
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
