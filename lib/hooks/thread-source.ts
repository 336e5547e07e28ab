/**
 * The program of the hooks' thread. It is text so that it needs no file of its own beside a bundle. JSON crosses as text
 * in both directions; while it is parsed or written, an exact number travels as a string behind a random mark.
 */
export const threadSource = String.raw`
const { parentPort, workerData: { path, loaderPath } } = require("node:worker_threads");
const mark = require("node:crypto").randomUUID();
const rawJson = Symbol.for("hookwell.RawJson");
const stringOrNumber = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

class ExactNumber {
  constructor(text) { this.text = text; }
  get [rawJson]() { return true; }
  valueOf() { return Number(this.text); }
  toString() { return this.text; }
}

function parse(text) {
  const marked = text.replace(stringOrNumber, (token) =>
    token[0] === '"' || String(Number(token)) === token ? token : '"' + mark + token + '"');
  return JSON.parse(marked, (_, value) =>
    typeof value === "string" && value.startsWith(mark) ? new ExactNumber(value.slice(mark.length)) : value);
}

function stringify(data) {
  const texts = [];
  const marked = JSON.stringify(data, (_, value) => {
    if (typeof value === "bigint" || value?.[rawJson]) return mark + (texts.push(value.text ?? String(value)) - 1);
    const isLost = typeof value === "number" ? !Number.isFinite(value) : [Map, Set, Promise].some((kind) => value instanceof kind);
    if (isLost) throw new TypeError();
    return value;
  });
  return marked.replace(new RegExp('"' + mark + '(\\d+)"', "g"), (_, index) => texts[index]);
}

// An error's message may quote the payload, so only its kind is told.
async function run(hook, event) {
  let data;
  try {
    data = await hook({ ...event, data: parse(event.data) });
  } catch (error) {
    return { failure: "threw " + (error instanceof Error ? error.constructor.name : "a value") };
  }
  try {
    return { text: stringify(data) };
  } catch {
    return { failure: data === undefined ? "returned nothing" : "returned what JSON cannot hold" };
  }
}

require(loaderPath).createJiti(path, { fsCache: false }).import(path, { default: true }).then((config) => {
  const { hooks = {}, ...others } = config;
  const stray = Object.keys(others)[0] ?? Object.keys(hooks).find((type) => typeof hooks[type] !== "function");
  if (stray) throw new Error("it must export { hooks } by default, with a function for each type, but has " + stray);
  parentPort.on("message", async (event) => parentPort.postMessage(await run(hooks[event.type], event)));
  parentPort.postMessage({ types: Object.keys(hooks) });
}).catch((error) => parentPort.postMessage({ failure: String(error?.message) }));
`;
