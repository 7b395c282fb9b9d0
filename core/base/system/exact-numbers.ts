// `JSON.parse` does the parsing, once the numbers that it would round are put in quotes.
// lossless-json took 5 times as long on 2,900 CloudTrail events, and 20 times on a 4 MB agent's log.
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|NaN|-?Infinity|-?\d[\d.eE+-]*/g;
const LONG_INTEGER = /^-?\d{16,}$/;

/** A number, unless that would change it. */
export function exactly(digits: string): number | string {
  const number = Number(digits);
  const isExact = Math.abs(number) <= Number.MAX_SAFE_INTEGER && String(number) === digits;
  return isExact ? number : digits;
}

/** Rewrites each string and number of a JSON text, Python's NaN and Infinity among them. */
export function replaceScalars(json: string, replace: (token: string) => string): string {
  return json.replace(STRING_OR_NUMBER, replace);
}

/** Parses JSON. A number that is `atRisk` and that a double would change becomes its digits. */
export function parseExactly(json: string, atRisk: RegExp = LONG_INTEGER): unknown {
  const keep = (token: string): string =>
    atRisk.test(token) ? JSON.stringify(exactly(token)) : token;
  return JSON.parse(/\d[\d.]{15}/.test(json) ? replaceScalars(json, keep) : json);
}
