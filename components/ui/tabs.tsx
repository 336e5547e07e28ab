import { clsx } from "clsx";
import { Link } from "./link.tsx";

const looks = {
  underline: {
    list: "flex flex-wrap gap-x-5 border-b",
    tab: "-mb-px border-transparent border-b-2 py-2 aria-[current]:border-link",
  },
  segmented: {
    list: "inline-flex flex-wrap rounded-md bg-hover p-0.5",
    tab: "rounded-[5px] px-2.5 py-1 aria-[current]:bg-surface aria-[current]:shadow-control",
  },
};

interface TabsProps {
  label: string;
  tabs: { label: string; href: string; isCurrent: boolean }[];
  /** `underline` for the parts of a page, `segmented` for views of the same thing. */
  look?: keyof typeof looks;
}

/** Links, so that the choice lives in the URL and survives a reload. */
export function Tabs({ label, tabs, look = "underline" }: TabsProps) {
  return (
    <nav aria-label={label} className={looks[look].list}>
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          scroll={false}
          aria-current={tab.isCurrent ? "page" : undefined}
          className={clsx("font-medium text-muted hover:text-ink aria-[current]:text-ink", looks[look].tab)}
        >
          {tab.label}
        </Link>
      ))}
    </nav>
  );
}
