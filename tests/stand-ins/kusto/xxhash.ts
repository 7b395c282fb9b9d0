const [P1, P2, P3, P4, P5] = [
  0x9e3779b185ebca87n,
  0xc2b2ae3d27d4eb4fn,
  0x165667b19e3779f9n,
  0x85ebca77c2b2ae63n,
  0x27d4eb2f165667c5n,
];

const wrap = (value: bigint) => BigInt.asUintN(64, value);
const rotate = (value: bigint, by: bigint) =>
  wrap((wrap(value) << by) | (wrap(value) >> (64n - by)));
const round = (lane: bigint, input: bigint) => wrap(rotate(lane + input * P2, 31n) * P1);

/** XXH64 with the seed 0, as a signed long. */
export function xxhash64(text: string) {
  const bytes = Buffer.from(text);
  let [at, hash] = [0, P5];
  if (bytes.length >= 32) {
    let lanes = [P1 + P2, P2, 0n, -P1];
    for (; at + 32 <= bytes.length; at += 32)
      lanes = lanes.map((lane, index) => round(lane, bytes.readBigUInt64LE(at + index * 8)));
    hash = [1n, 7n, 12n, 18n].reduce((sum, by, index) => sum + rotate(lanes[index], by), 0n);
    for (const lane of lanes) hash = wrap((hash ^ round(0n, lane)) * P1 + P4);
  }
  hash += BigInt(bytes.length);
  for (; at + 8 <= bytes.length; at += 8)
    hash = rotate(hash ^ round(0n, bytes.readBigUInt64LE(at)), 27n) * P1 + P4;
  for (; at + 4 <= bytes.length; at += 4)
    hash = rotate(hash ^ (BigInt(bytes.readUInt32LE(at)) * P1), 23n) * P2 + P3;
  for (; at < bytes.length; at++) hash = rotate(hash ^ (BigInt(bytes[at]) * P5), 11n) * P1;
  hash = wrap(hash);
  hash = wrap((hash ^ (hash >> 33n)) * P2);
  hash = wrap((hash ^ (hash >> 29n)) * P3);
  return BigInt.asIntN(64, hash ^ (hash >> 32n));
}
