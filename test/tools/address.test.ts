/** These addresses are only classified. Nothing here opens a connection. */
import { expect, it } from "vitest";
import { hostAndPort, isPublicAddress, literalAddress } from "../../connectors/tools/web/address.ts";

it.each([
  ["this machine", "127.0.0.1 127.8.9.1 0.0.0.0 ::1 ::"],
  ["private networks", "10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 100.64.0.1 fd00::1 fec0::1"],
  ["link-local addresses", "169.254.1.1 fe80::1 fe80::1%eth0"],
  ["reserved ranges", "192.0.2.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 ff02::1 2001:db8::1 4000::1"],
  ["IPv4 inside IPv6", "::ffff:10.0.0.1 ::7f00:1 ::ffff:0:a00:1 64:ff9b::a00:1 2002:a00:1:: 2001::f5ff:fffe"],
  ["things that are no address", "localhost 1.2.3.4.5"],
])("does not count %s as public", (_, addresses) => {
  expect(addresses.split(" ").filter(isPublicAddress)).toEqual([]);
});

it("counts ordinary addresses as public", () => {
  expect(["93.184.216.34", "172.32.0.1", "2606:2800:220:1::1"].every(isPublicAddress)).toBe(true);
});

it.each(["2130706433", "0x7f.1", "0177.0.0.1", "127.1", "127.0.0.1.", "①②⑦.0.0.1", "%31%32%37.0.0.1"])(
  "sees that %s spells the loopback address",
  (host) => expect(literalAddress(new URL(`http://${host}/`))).toBe("127.0.0.1"),
);

it("names a host with its port, the usual one included", () => {
  const urls = ["http://NAS.example", "https://nas.example", "http://[::1]:8080"];
  expect(urls.map((url) => hostAndPort(new URL(url)))).toEqual([
    "nas.example:80",
    "nas.example:443",
    "[::1]:8080",
  ]);
});
