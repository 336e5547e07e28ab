export function Brand({ name, logoUrl }: { name: string; logoUrl?: string }) {
  return (
    <span className="inline-flex min-w-0 items-center gap-2.5 font-semibold text-[0.9375rem] tracking-tight">
      {/* biome-ignore lint/performance/noImgElement: the application serves its own logo */}
      {logoUrl && <img src={logoUrl} alt="" loading="lazy" className="h-6 max-w-32 object-contain" />}
      {name}
    </span>
  );
}
