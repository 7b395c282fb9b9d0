// Writes a rule in SQL or Sigma from one description:
// { like: { field: value }, outside: { field, networks } }.
import { quote } from "./agent.mjs";

/** The fields of an event that it has, out of those named. */
export function pick(event, fields) {
  const valueOf = (field) => field.split(".").reduce((inner, key) => inner?.[key], event);
  const entries = fields.map((field) => [field, valueOf(field) ?? null]);
  return Object.fromEntries(entries.filter(([, value]) => value !== null));
}

export function writeRule({ language, topic }, description) {
  return { rule: language === "Sigma" ? inSigma(topic, description) : inSql(description) };
}

/** Leaves out the events that come from these addresses. */
export function excludeAddresses({ fields }, rows) {
  return { exclusion: `${fields.address} IN (${rows.map(({ address }) => quote(address))})` };
}

/** `networks` are whole /24s, which is all that the range has. */
function inSql({ like, outside }) {
  const conditions = [
    ...Object.entries(like).map(([field, value]) => `${field} = ${quote(value)}`),
    ...(outside?.networks ?? []).map(
      (cidr) => `${outside.field} NOT LIKE ${quote(cidr.replace(/0\/24$/, "%"))}`,
    ),
  ];
  return `SELECT * FROM events WHERE ${conditions.join(" AND ")}`;
}

function inSigma(title, { like, outside }) {
  const literal = (value) => JSON.stringify(String(value).replace(/[*?\\]/g, "\\$&"));
  return [
    `title: ${JSON.stringify(title)}`,
    "level: high",
    "logsource: { product: windows }",
    "detection:",
    "  selection:",
    ...Object.entries(like).map(([field, value]) => `    ${field}: ${literal(value)}`),
    ...(outside ? [`    ${outside.field}|cidr|neq: ${JSON.stringify(outside.networks)}`] : []),
    "  condition: selection",
  ].join("\n");
}
