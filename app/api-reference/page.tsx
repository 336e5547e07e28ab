import type { Metadata } from "next";
import { Reference } from "./reference.tsx";

export const metadata: Metadata = { title: "API reference" };

/** Needs no sign-in, like the OpenAPI document that it shows. */
export default function ApiReferencePage() {
  return <Reference />;
}
