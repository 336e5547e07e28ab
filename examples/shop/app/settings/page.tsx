import { customer } from "@/lib/shop";
import { webhooks } from "@/lib/webhooks";
import { Alerts } from "../alerts";

export default async function Settings() {
  const tenantId = customer.id;
  // The portal shows signing secrets, so its link takes the admin role, here for this tenant alone.
  const api = webhooks.as({ role: "admin", tenantId, actor: `customer:${customer.id}` });
  const link = await api.createPortalLink({ tenantId });

  return (
    <>
      <Alerts />
      <h1>Settings</h1>
      <p className="muted">Have each order sent to your own systems.</p>
      <iframe src={link.url} title="Webhooks" allow="clipboard-write" />
    </>
  );
}
