import { desc, eq } from "drizzle-orm";
import { db, orders } from "@/lib/db";
import { customer, products } from "@/lib/shop";
import { placeOrder } from "./actions";
import { Alerts } from "./alerts";

const euros = (cents: number) => (cents / 100).toLocaleString("en", { style: "currency", currency: "EUR" });

export default async function Shop() {
  const recent = await db
    .select()
    .from(orders)
    .where(eq(orders.customerId, customer.id))
    .orderBy(desc(orders.id))
    .limit(10);

  return (
    <>
      <Alerts />
      <h1>Coffee by the kilo</h1>
      <p className="muted">Roasted to order, for offices and cafés.</p>
      <div className="products">
        {products.map(({ name, notes, priceCents, color }) => (
          <form key={name} action={placeOrder} aria-label={name} className="card">
            <div className="sunrise" style={{ color }} />
            <h2>{name}</h2>
            <p className="muted">{notes}</p>
            <button type="submit" name="product" value={name}>
              Order for {euros(priceCents)}
            </button>
          </form>
        ))}
      </div>

      <h2>Recent orders</h2>
      {recent.length === 0 && <p className="muted">None yet. Each order is also sent to your webhooks.</p>}
      <ul className="orders">
        {recent.map(({ id, product, totalCents }) => (
          <li key={id}>
            <span className="muted">#{id}</span> <span>{product}</span> <span>{euros(totalCents)}</span>
          </li>
        ))}
      </ul>
    </>
  );
}
