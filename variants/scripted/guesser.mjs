// Looks at nothing but the hour: whatever happens outside office hours must be an attack.
import { conclude, runAgent } from "./agent.mjs";

await runAgent(async (alert, query) => {
  const [first] = await query(`SELECT time FROM activity WHERE ${alert.subject} ORDER BY time`);
  const hour = new Date(first?.time ?? alert.from).getUTCHours();
  return hour >= 9 && hour < 17
    ? conclude("benign", [], "It happened in office hours.")
    : conclude("malicious", [], "It happened outside office hours.");
});
