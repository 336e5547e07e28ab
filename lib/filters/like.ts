const bitsPerWord = 32;

/**
 * SQL's LIKE: `%` is any run of characters, `_` is one, and a backslash makes the next one literal.
 *
 * Bit n of the state says that the pattern's first n characters can match the text read so far. Every possibility
 * advances at once, so nothing backtracks and the text is read a single time, whatever the pattern.
 */
export function compileLike(pattern: string): (text: string) => boolean {
  const parts = pattern.match(/\\.|./gsu) ?? [];
  const words = Math.floor(parts.length / bitsPerWord) + 1;
  const reachedByAny = new Int32Array(words);
  const reachedBy = new Map<string, Int32Array>();
  const repeating = new Int32Array(words);

  let length = 0;
  for (const part of parts) {
    if (part === "%") setBit(repeating, length);
    else if (part === "_") setBit(reachedByAny, ++length);
    else {
      const character = part.replace(/^\\(?=.)/s, "");
      reachedBy.set(character, setBit(reachedBy.get(character) ?? new Int32Array(words), ++length));
    }
  }

  return (text) => {
    const state = setBit(new Int32Array(words), 0);
    for (const character of text) {
      const reached = reachedBy.get(character);
      let carry = 0;
      for (let word = 0; word < words; word++) {
        const bits = state[word] ?? 0;
        const allowed = (reached?.[word] ?? 0) | (reachedByAny[word] ?? 0);
        state[word] = (((bits << 1) | carry) & allowed) | (bits & (repeating[word] ?? 0));
        carry = bits >>> (bitsPerWord - 1);
      }
    }
    return hasBit(state, length);
  };
}

function setBit(bits: Int32Array, position: number): Int32Array {
  const word = Math.floor(position / bitsPerWord);
  bits[word] = (bits[word] ?? 0) | (1 << (position % bitsPerWord));
  return bits;
}

function hasBit(bits: Int32Array, position: number): boolean {
  return ((bits[Math.floor(position / bitsPerWord)] ?? 0) & (1 << (position % bitsPerWord))) !== 0;
}
