type Rgb = number[];

const black = [0, 0, 0];
const white = [255, 255, 255];

/** Of each scheme in globals.css, the background that is hardest to read on, and the way to move away from it. */
const schemes = {
  light: { background: rgbOf("#eeeef1"), away: black, buttonContrast: 1.2 },
  dark: { background: rgbOf("#24262d"), away: white, buttonContrast: 2.2 },
};

/** Above WCAG's 4.5, since a badge puts the link's colour on a tint of itself. */
const linkContrast = 5.3;

/** The variables that give every page an accent. It is kept where it can be read, and shaded where it cannot. */
export function accentStyles(accent: string): string {
  const rule = (scheme: keyof typeof schemes) => {
    const colours = Object.entries(accentColours(accent, scheme));
    return `html:root{${colours.map(([name, colour]) => `--color-${name}:${colour}`).join(";")}}`;
  };
  return `${rule("light")}@media (prefers-color-scheme:dark){${rule("dark")}}`;
}

export function accentColours(accent: string, scheme: keyof typeof schemes) {
  const { background, away, buttonContrast } = schemes[scheme];
  const shaded = (wanted: number) => {
    const steps = Array.from({ length: 50 }, (_, step) => mix(rgbOf(accent), away, step / 50));
    return steps.find((colour) => contrast(colour, background) >= wanted) ?? away;
  };
  const button = shaded(buttonContrast);
  return {
    accent: hexOf(button),
    "on-accent": hexOf(contrast(button, white) >= 4.5 ? white : black),
    link: hexOf(shaded(linkContrast)),
  };
}

function rgbOf(hex: string): Rgb {
  return [1, 3, 5].map((start) => Number.parseInt(hex.slice(start, start + 2), 16));
}

function hexOf(colour: Rgb): string {
  return `#${colour.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

function mix(from: Rgb, to: Rgb, share: number): Rgb {
  return from.map((channel, index) => Math.round(channel + share * ((to[index] ?? 0) - channel)));
}

/** As WCAG 2 defines it. */
function contrast(one: Rgb, other: Rgb): number {
  const levels = [one, other].map((colour) => luminance(colour) + 0.05);
  return Math.max(...levels) / Math.min(...levels);
}

function luminance(colour: Rgb): number {
  const [red = 0, green = 0, blue = 0] = colour
    .map((channel) => channel / 255)
    .map((level) => (level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}
