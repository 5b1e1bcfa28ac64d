// A ruleset as the fragment of an address, which a browser sends to no server.

const PREFIX = "#rules=";
const MOST = BUILD.mostBytes;
/** Base 64 adds a third, and deflating a little to what it cannot shrink. */
const LONGEST_FRAGMENT = MOST * 1.4;
/** Deflated data can grow a thousandfold, so it is fed in pieces and counted as it comes out. */
const PIECE = 512;
export const TOO_LARGE = `a ruleset can have at most ${MOST / 1024} KB`;

export const carriesRules = (fragment) => fragment.startsWith(PREFIX);

export async function toFragment(text) {
  const plain = new Blob([text]);
  if (plain.size > MOST) throw new Error(TOO_LARGE);
  const packed = plain.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function fromFragment(fragment) {
  if (fragment.length > LONGEST_FRAGMENT) throw new Error(TOO_LARGE);
  const chunks = [];
  let size = 0;
  try {
    const binary = atob(fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(binary, (char) => char.charCodeAt(0));
    let at = 0;
    const pull = (out) =>
      at < bytes.length ? out.enqueue(bytes.slice(at, (at += PIECE))) : out.close();
    const reader = new ReadableStream({ pull })
      .pipeThrough(new DecompressionStream("deflate"))
      .getReader();
    for (let next; size <= MOST && !(next = await reader.read()).done; size += next.value.length)
      chunks.push(next.value);
    await reader.cancel();
  } catch {
    throw new Error("it is damaged, or was cut short");
  }
  if (size > MOST) throw new Error(TOO_LARGE);
  return new Blob(chunks).text();
}
