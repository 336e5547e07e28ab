import { existsSync, readFileSync } from "node:fs";
import { parseEnv } from "node:util";

/** As in the settings, a variable that is set but empty counts as unset. */
export function variable(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}

/** Takes from the file, if there is one, the variables that are still unset. */
export function loadVariables(file: string): void {
  if (!existsSync(file)) return;
  for (const [name, value] of Object.entries(parseEnv(new TextDecoder().decode(readFileSync(file))))) {
    if (!variable(name)) process.env[name] = value;
  }
}

export function loadDotEnv(): void {
  loadVariables(".env");
}
