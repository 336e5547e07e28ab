/** The number `sign × 0.digits × 10^exponent`, whose first digit is not zero. */
export interface Decimal {
  sign: -1 | 0 | 1;
  digits: string;
  exponent: bigint;
}

/** Undefined unless the text is written as a JSON number. */
export function parseDecimal(text: string): Decimal | undefined {
  const match = /^(-?)(0|[1-9]\d*)(?:\.(\d+))?(?:[eE]([+-]?\d+))?$/.exec(text);
  if (!match) return undefined;
  const [, minus, whole = "", fraction = "", exponent = "0"] = match;
  const digits = (whole + fraction).replace(/^0+/, "");
  if (digits === "") return { sign: 0, digits, exponent: 0n };
  return { sign: minus ? -1 : 1, digits, exponent: BigInt(exponent) + BigInt(digits.length - fraction.length) };
}

export function compareDecimals(a: Decimal, b: Decimal): number {
  if (a.sign !== b.sign) return a.sign - b.sign;
  return a.sign * (order(a.exponent, b.exponent) || compareFractions(a.digits, b.digits));
}

/** Compares the digits that follow a decimal point. */
export function compareFractions(a: string, b: string): number {
  return order(a.padEnd(b.length, "0"), b.padEnd(a.length, "0"));
}

export function order<Value extends string | bigint>(a: Value, b: Value): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
