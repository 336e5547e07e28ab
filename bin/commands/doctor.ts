import { diagnose } from "../../lib/doctor/diagnose.ts";
import { findDatabase } from "../private-instance.ts";

const indent = `\n${" ".repeat(18)}`;

export async function run(): Promise<void> {
  await findDatabase();
  for await (const { verdict, check, detail, remedy } of diagnose(process.env)) {
    const text = remedy ? `${detail}\n${remedy}` : detail;
    console.log(verdict.padEnd(6) + check.padEnd(12) + text.replaceAll("\n", indent));
    if (verdict === "fail") process.exitCode = 1;
  }
}
