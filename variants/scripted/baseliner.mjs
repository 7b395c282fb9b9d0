// Compares the alert's session with what the same account did on earlier days.
// It knows no attack technique and reads no ticket.
import { conclude, hitBy, quote, runAgent, sampleOf } from "./agent.mjs";
import { excludeAddresses, pick, writeRule } from "./rules.mjs";

const DAY = 86_400_000;
/** Each new action counts 1. */
const NEW_ADDRESS = 2;
const TOO_MUCH_THAT_IS_NEW = 3;

await runAgent({
  triage: compareHabits,

  // The behaviour, from any network but those that it came from on earlier days.
  async detect(task, query) {
    const { behaviour, address: field } = task.fields;
    const sample = await sampleOf(task, query);
    const like = pick(sample, behaviour);
    if (!sample[field]) return writeRule(task, { like });
    const usual = await query(`
      SELECT DISTINCT address FROM activity WHERE time < ${task.from - (task.from % DAY)}
        AND action IN (SELECT action FROM activity WHERE ${task.subject}) ORDER BY ALL`);
    const networks = [...new Set(usual.map(({ address }) => address.replace(/\d+$/, "0/24")))];
    return writeRule(task, { like, outside: { field, networks } });
  },

  async tune(task, query) {
    const habitual = await query(`
      SELECT address FROM activity WHERE ${hitBy(task)}
      GROUP BY address HAVING count(DISTINCT time // ${DAY}) > 1 ORDER BY ALL`);
    return excludeAddresses(task, habitual);
  },

  // What has been logged before can be logged again.
  async assess({ topic }, query) {
    const names = topic.match(/\b[A-Z]{3,}\b/g)?.join("|") ?? topic;
    const seen = await query(`
      SELECT DISTINCT action FROM activity WHERE regexp_matches(action, ${quote(names)}, 'i')`);
    return seen.length > 0
      ? { detectable: "yes", reason: `The log has events about ${names}.` }
      : { detectable: "no", reason: `No event is about ${names}.` };
  },
});

async function compareHabits(alert, query) {
  const today = alert.from - (alert.from % DAY);
  const steps = await query(`
    SELECT * FROM activity
    WHERE session IN (SELECT session FROM activity WHERE ${alert.subject}) ORDER BY time`);
  if (steps.length === 0) return compareVolume(alert, today, query);

  const [{ account, address }] = steps;
  if (address === null) {
    return conclude("undecidable", steps, "The session has no recorded origin to compare.");
  }
  const habits = await query(`
    SELECT DISTINCT address, action FROM activity
    WHERE account = ${quote(account)} AND time < ${today}`);
  const isNewAddress = !habits.some((habit) => habit.address === address);
  const unusual = steps.filter(({ action }) => !habits.some((habit) => habit.action === action));
  const newActions = [...new Set(unusual.map(({ action }) => action))];

  const novelty = newActions.length + (isNewAddress ? NEW_ADDRESS : 0);
  if (novelty === 0) return conclude("benign", steps, `${account} has done this from here before.`);
  const news = isNewAddress ? [`the address ${address}`, ...newActions] : newActions;
  return conclude(
    novelty >= TOO_MUCH_THAT_IS_NEW ? "malicious" : "undecidable",
    isNewAddress ? steps : unusual,
    `New for ${account}: ${news.join(", ")}.`,
  );
}

/** An empty search counts only if the period was logged about as fully as other days. */
async function compareVolume(alert, today, query) {
  const logged = await query(`SELECT id FROM activity WHERE ${alert.period} ORDER BY time`);
  const [{ daily, id }] = await query(`
    SELECT count(*) / count(DISTINCT time // ${DAY}) AS daily, arg_max(id, time) AS id FROM activity
    WHERE scope = ${quote(alert.scope)} AND time < ${today}`);
  const usual = (daily * (alert.to - alert.from)) / DAY;
  const volume = `${logged.length} events were logged, where ${Math.round(usual)} are usual`;
  return logged.length > usual / 2
    ? conclude("benign", logged, `${volume}, and none has the address.`)
    : conclude(
        "undecidable",
        [{ id }, ...logged],
        `${volume}, so the empty search proves nothing.`,
      );
}
