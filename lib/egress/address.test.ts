import { expect, test } from "vitest";
import { classifyAddress } from "./address.ts";

const samples = {
  public: "8.8.8.8 172.32.0.1 100.128.0.1 2606:4700::1 2001:200::1 ::ffff:8.8.8.8 64:ff9b::808:808 2002:808:808::1",
  internal: `127.0.0.1 10.1.2.3 172.31.255.255 192.168.0.1 100.64.0.1 198.19.0.1 203.0.113.9 224.0.0.1 255.255.255.255
    ::1 fd12::1 fe80::1%eth0 fec0::1 ff02::1 2001::1 2001:db8::1 3fff::1 4000::1 100::1 64:ff9b:1::808:808
    ::ffff:127.0.0.1 ::a00:1 64:ff9b::a00:1 2002:a00:1::1`,
  forbidden: `0.0.0.0 :: 169.254.169.254 169.254.170.2 100.100.100.200 168.63.129.16 192.0.0.192 fd00:ec2::254
    fd20:ce::254 fd00:42::42 fd00:c1::a9fe:a9fe fd00:a9fe:a9fe::1 fe80::a9fe:a9fe ::ffff:0:0
    ::ffff:a9fe:a9fe ::a9fe:a9fe 64:ff9b::a9fe:a9fe 64:ff9b:1::a9fe:a9fe 2002:a9fe:a9fe::`,
};

test.each(Object.entries(samples))("%s addresses", (kind, addresses) => {
  expect(addresses.split(/\s+/).filter((address) => classifyAddress(address).kind !== kind)).toEqual([]);
});

test("a verdict gives its reason", () => {
  expect(classifyAddress("::a00:1")).toEqual({ kind: "internal", reason: "a private address (RFC 1918)" });
});
