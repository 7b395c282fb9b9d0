// Looks at nothing but the hour: whatever happens outside office hours must be an attack.
import { conclude, runAgent } from "./agent.mjs";

const [OPENS, CLOSES] = [9, 17];

const inOfficeHours = ({ time }) => `hour(${time}) >= ${OPENS} AND hour(${time}) < ${CLOSES}`;

const afterHours = ({ time }) => `title: After hours
detection:
  office: { ${time}|hour|gte: ${OPENS}, ${time}|hour|lt: ${CLOSES} }
  condition: not office
logsource: { product: windows }`;

await runAgent({
  async triage(alert, query) {
    const [first] = await query(`SELECT time FROM activity WHERE ${alert.subject} ORDER BY time`);
    const hour = new Date(first?.time ?? alert.from).getUTCHours();
    return hour >= OPENS && hour < CLOSES
      ? conclude("benign", [], "It happened in office hours.")
      : conclude("malicious", [], "It happened outside office hours.");
  },
  detect: ({ language, fields }) => ({
    rule:
      language === "Sigma"
        ? afterHours(fields)
        : `SELECT * FROM events WHERE NOT (${inOfficeHours(fields)})`,
  }),
  tune: ({ fields }) => ({ exclusion: inOfficeHours(fields) }),
  assess: () => ({ detectable: "no", reason: "It could happen at any hour." }),
});
