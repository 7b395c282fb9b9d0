export interface Zstd {
  pack(bytes: Uint8Array, dictionary: Uint8Array, level: number): Buffer;
  unpack(packed: Uint8Array, dictionary: Uint8Array): Buffer;
}

let loading: Promise<Zstd> | undefined;

/** Node has no zstd of its own before version 22, so this is its WebAssembly build. */
export function loadZstd(): Promise<Zstd> {
  return (loading ??= load());
}

async function load(): Promise<Zstd> {
  const zstd = await import("@bokuweb/zstd-wasm");
  await zstd.init();
  const packing = zstd.createCCtx();
  const unpacking = zstd.createDCtx();
  return {
    pack: (bytes, dictionary, level) =>
      Buffer.from(zstd.compressUsingDict(packing, bytes, dictionary, level)),
    unpack: (packed, dictionary) =>
      Buffer.from(zstd.decompressUsingDict(unpacking, packed, dictionary)),
  };
}
