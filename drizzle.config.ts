import { defineConfig } from "drizzle-kit";

export default defineConfig({
  dialect: "postgresql",
  // Every file but columns.ts, whose schema the first migration creates.
  schema: "./lib/db/schema/!(columns).ts",
  out: "./drizzle",
  casing: "snake_case",
});
