/** Stands in for whoever has signed in. A customer's id is also its tenant's id in Hookwell. */
export const customer = { id: "acme", name: "Acme Ltd" };

export const products = [
  { name: "Yirgacheffe", notes: "Jasmine, lemon and black tea", priceCents: 3400, color: "#d9a441" },
  { name: "Huila", notes: "Red apple and cane sugar", priceCents: 2900, color: "#c2603f" },
  { name: "Cerrado", notes: "Hazelnut and dark chocolate", priceCents: 2400, color: "#5f7a5a" },
];
