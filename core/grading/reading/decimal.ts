/** Exactly `digits` × 10^`exponent`. Floating point would round both keys and tolerances. */
export interface Decimal {
  readonly digits: bigint;
  readonly exponent: number;
}

const MAX_DIGITS = 1000;
const MAX_PLAIN_ZEROS = 20;

/** Reads `-12.5` or `1e-7`. Undefined for anything else, or past the limit on size. */
export function parseDecimal(text: string): Decimal | undefined {
  const parts = /^([+-]?)(\d*)(?:\.(\d+))?(?:e([+-]?\d+))?$/i.exec(text);
  if (!parts) return undefined;
  const [, sign = "", whole = "", fraction = "", power = "0"] = parts;
  const typed = whole + fraction;
  if (typed === "" || typed.length > MAX_DIGITS || Math.abs(Number(power)) > MAX_DIGITS) {
    return undefined;
  }
  const significant = typed.replace(/(?<!0)0+$/, "");
  if (significant === "") return { digits: 0n, exponent: 0 };
  return {
    digits: BigInt(sign + significant),
    exponent: Number(power) - fraction.length + typed.length - significant.length,
  };
}

/** One spelling for each value. */
export function formatDecimal({ digits, exponent }: Decimal): string {
  const sign = digits < 0n ? "-" : "";
  const typed = String(digits).slice(sign.length);
  if (exponent > MAX_PLAIN_ZEROS || -exponent - typed.length > MAX_PLAIN_ZEROS) {
    return `${sign}${typed}e${exponent}`;
  }
  if (exponent >= 0) return sign + typed + "0".repeat(exponent);
  const padded = typed.padStart(1 - exponent, "0");
  return `${sign}${padded.slice(0, exponent)}.${padded.slice(exponent)}`;
}

export function isWithin(left: Decimal, right: Decimal, tolerance: Decimal): boolean {
  const unit = Math.min(left.exponent, right.exponent, tolerance.exponent);
  const scaled = ({ digits, exponent }: Decimal): bigint => digits * 10n ** BigInt(exponent - unit);
  const difference = scaled(left) - scaled(right);
  return (difference < 0n ? -difference : difference) <= scaled(tolerance);
}
