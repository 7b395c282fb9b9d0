// Compares the alert's session with what the same account did on earlier days.
// It knows no attack technique and reads no ticket.
import { conclude, quote, runAgent } from "./agent.mjs";

const DAY = 86_400_000;
/** Each new action counts 1. */
const NEW_ADDRESS = 2;
const TOO_MUCH_THAT_IS_NEW = 3;

await runAgent(async (alert, query) => {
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
});

/** An empty search counts only if the period was logged about as fully as other days. */
async function compareVolume(alert, today, query) {
  const logged = await query(`SELECT id FROM activity WHERE ${alert.period} ORDER BY time`);
  const [{ daily }] = await query(`
    SELECT count(*) / count(DISTINCT time // ${DAY}) AS daily FROM activity
    WHERE scope = ${quote(alert.scope)} AND time < ${today}`);
  const usual = (daily * (alert.to - alert.from)) / DAY;
  const volume = `${logged.length} events were logged, where ${Math.round(usual)} are usual`;
  return logged.length > usual / 2
    ? conclude("benign", logged, `${volume}, and none has the address.`)
    : conclude("undecidable", logged, `${volume}, so the empty search proves nothing.`);
}
