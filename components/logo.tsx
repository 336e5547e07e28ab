export function Logo() {
  return (
    <span className="inline-flex items-center gap-2 font-semibold text-[0.9375rem] tracking-tight">
      {/* biome-ignore lint/performance/noImgElement: a vector needs no resizing */}
      <img src="/icon.svg" alt="" width={24} height={24} />
      Hookwell
    </span>
  );
}
