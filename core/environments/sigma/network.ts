import { isIP } from "node:net";
import { quote } from "../../base/system/text.ts";
import { RuleError } from "./rule-error.ts";
import type { Network } from "./tree.ts";

/** An address with no prefix length is a network of one. */
export function readNetwork(text: string): Network {
  const [, address = "", prefix] = /^([\da-f.:]+)(?:\/(\d{1,3}))?$/i.exec(text.trim()) ?? [];
  const version = isIP(address);
  const width = version === 4 ? 32 : 128;
  const hostBits = width - Number(prefix ?? width);
  if ((version !== 4 && version !== 6) || hostBits < 0) {
    throw new RuleError(`${quote(text)} is not a CIDR range, such as 10.0.0.0/8 or fe80::/10.`);
  }
  const bits = version === 4 ? numberOf(address.split(".").map(Number), 8n) : ipv6Number(address);
  const hosts = (1n << BigInt(hostBits)) - 1n;
  return { version, first: bits & ~hosts, last: bits | hosts };
}

function ipv6Number(address: string): bigint {
  // A URL rewrites a dotted ending in hexadecimal.
  const [head = [], tail = []] = new URL(`http://[${address}]`).hostname
    .slice(1, -1)
    .split("::")
    .map((half) => (half.match(/[^:]+/g) ?? []).map((group) => parseInt(group, 16)));
  const zeros = Array<number>(8 - head.length - tail.length).fill(0);
  return numberOf([...head, ...zeros, ...tail], 16n);
}

function numberOf(groups: number[], width: bigint): bigint {
  return groups.reduce((number, group) => (number << width) | BigInt(group), 0n);
}
