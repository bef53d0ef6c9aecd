/** Unpacks a blob. It gives up past a limit, as a few bytes can unpack to any number. */
export function unpacked(
  packed: Blob,
  format: CompressionFormat,
  mostBytes: number,
): Promise<Uint8Array<ArrayBuffer>> {
  const gather = async (): Promise<Blob> => {
    const reader = packed.stream().pipeThrough(new DecompressionStream(format)).getReader();
    const parts = [];
    for (let bytes = 0; bytes <= mostBytes;) {
      const { done, value } = await reader.read();
      if (done) return new Blob(parts);
      parts.push(value);
      bytes += value.length;
    }
    await reader.cancel();
    throw new RangeError(`It unpacks to more than ${mostBytes / 2 ** 20} MiB.`);
  };
  return gather().then(async (whole) => new Uint8Array(await whole.arrayBuffer()));
}
