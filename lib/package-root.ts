import { dirname } from "node:path";
import { fileURLToPath } from "node:url";

/** The folder that holds package.json. This module is one level below it, both in lib/ and bundled into dist/. */
export const packageRoot: string = dirname(dirname(fileURLToPath(import.meta.url)));
