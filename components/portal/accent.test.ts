import { expect, test } from "vitest";
import { accentColours } from "./accent.ts";

test("an accent that can be read is kept as it is", () => {
  expect(accentColours("#4F46E5", "light")).toMatchObject({ accent: "#4f46e5", "on-accent": "#ffffff" });
});

test.each([
  ["#ffd400", "light", { accent: "#ffd400", "on-accent": "#000000", link: "#705d00" }],
  ["#ffd400", "dark", { accent: "#ffd400", "on-accent": "#000000", link: "#ffd400" }],
  ["#ffffff", "light", { accent: "#d6d6d6", "on-accent": "#000000", link: "#616161" }],
  ["#000000", "dark", { accent: "#5c5c5c", "on-accent": "#ffffff", link: "#999999" }],
])("%s in %s is shaded where it could not be read", (accent, scheme, expected) => {
  expect(accentColours(accent, scheme)).toMatchObject(expected);
});
