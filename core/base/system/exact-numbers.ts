const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const LONG_INTEGER = /^-?\d{16,}$/;

/** A number, unless that would change it. */
export function exactly(digits: string): number | string {
  const number = Number(digits);
  const isExact = Math.abs(number) <= Number.MAX_SAFE_INTEGER && String(number) === digits;
  return isExact ? number : digits;
}

/** Parses JSON. A number that is `atRisk` and that a double would change becomes its digits. */
export function parseExactly(json: string, atRisk: RegExp = LONG_INTEGER): unknown {
  const keep = (token: string): string =>
    atRisk.test(token) ? JSON.stringify(exactly(token)) : token;
  return JSON.parse(/\d[\d.]{15}/.test(json) ? json.replace(STRING_OR_NUMBER, keep) : json);
}
