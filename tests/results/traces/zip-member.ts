import { crc32, deflateRawSync } from "node:zlib";

/** A deflated member, laid out as in section 4.3.7 of PKWARE's APPNOTE. */
export function member(name: string, value: object, { isStreamed = false, checksum = 0 } = {}) {
  const text = JSON.stringify(value);
  const packed = deflateRawSync(text);
  const sizes = Buffer.alloc(12);
  [checksum || crc32(text), packed.length, text.length].forEach((number, at) =>
    sizes.writeUInt32LE(number, at * 4),
  );
  const header = Buffer.alloc(30);
  header.write("PK\x03\x04");
  header.writeUInt16LE(isStreamed ? 8 : 0, 6);
  header.writeUInt16LE(8, 8);
  header.writeUInt16LE(name.length, 26);
  if (!isStreamed) sizes.copy(header, 14);
  const descriptor = isStreamed ? [Buffer.from("PK\x07\x08"), sizes] : [];
  return Buffer.concat([header, Buffer.from(name), packed, ...descriptor]);
}
