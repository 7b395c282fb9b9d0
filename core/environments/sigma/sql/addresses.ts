// DuckDB's type for addresses is in an extension that would have to be downloaded.
import type { Network } from "../tree.ts";

const OCTET = "(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
const DOTTED = `(?:${OCTET}\\.){3}${OCTET}`;

/** Whether a text is an address in any of the networks. Windows logs IPv4 as `::ffff:10.0.0.1`. */
export function inNetworks(text: string, networks: readonly Network[]): string {
  const tests = [4, 6].flatMap((version) => {
    const bound = (bits: bigint): string =>
      version === 4 ? bits.toString() : `'${bits.toString(16).padStart(32, "0")}'`;
    const ranges = networks
      .filter((network) => network.version === version)
      .map(({ first, last }) => `address BETWEEN ${bound(first)} AND ${bound(last)}`);
    if (ranges.length === 0) return [];
    const address = version === 4 ? ipv4Number(text, "(?i)^(?:::ffff:)?") : ipv6Digits(text);
    return [through(address, ranges.join(" OR "))];
  });
  return tests.join(" OR ");
}

/** Passes a value through steps, each of which knows the one before as `address`. */
function through(value: string, ...steps: string[]): string {
  const apply = (list: string, step: string): string =>
    `list_transform(${list}, lambda address: ${step})`;
  return `${steps.reduce(apply, `[${value}]`)}[1]`;
}

/** The dotted address that ends a text, or null. */
function ipv4Number(text: string, before: string): string {
  const octets = `string_split(regexp_extract(${text}, '${before}(${DOTTED})$', 1), '.')`;
  return `list_reduce(TRY_CAST(${octets} AS BIGINT[]), lambda total, octet: total * 256 + octet)`;
}

/** All 32 hexadecimal digits, which sort as the addresses do, or null. */
function ipv6Digits(text: string): string {
  const dotted = ipv4Number("address", ":");
  const inHex = `printf(':%x:%x', ${dotted} >> 16, ${dotted} & 65535)`;
  const zeros = "repeat('0:', 8 - len(regexp_extract_all(address, '[^:]+')))";
  const padded = "list_transform(string_split(address, ':'), lambda part: lpad(part, 4, '0'))";
  return through(
    `lower(split_part(${text}, '%', 1))`,
    `coalesce(regexp_extract(address, '^(.*):', 1) || ${inHex}, address)`,
    "regexp_replace(regexp_replace(address, '^::', '0::'), '::$', '::0')",
    `regexp_replace(address, '::', ':' || ${zeros})`,
    `CASE WHEN regexp_full_match(address, '([0-9a-f]{1,4}:){7}[0-9a-f]{1,4}') THEN array_to_string(${padded}, '') END`,
  );
}
