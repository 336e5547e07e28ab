import { createHash, generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { serveOnLoopback } from "./loopback.ts";

/** An OpenID provider that signs in whoever `provider.account` is, without asking. */
export async function startOidcProvider() {
  const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const authorizations = new Map();

  function idToken(claims) {
    const signed = [{ alg: "RS256" }, claims].map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"));
    return [...signed, sign("sha256", Buffer.from(signed.join(".")), privateKey).toString("base64url")].join(".");
  }

  const documents = {
    "/.well-known/openid-configuration": () => ({
      issuer: server.url,
      authorization_endpoint: `${server.url}/authorize`,
      token_endpoint: `${server.url}/token`,
      userinfo_endpoint: `${server.url}/userinfo`,
      jwks_uri: `${server.url}/keys`,
      code_challenge_methods_supported: ["S256"],
    }),
    "/keys": () => ({ keys: [publicKey.export({ format: "jwk" })] }),
    "/userinfo": () => ({ sub: "subject", ...provider.account }),
    "/token"(form) {
      const asked = authorizations.get(form.get("code"));
      const challenge = createHash("sha256").update(form.get("code_verifier")).digest("base64url");
      if (challenge !== asked.code_challenge || form.get("redirect_uri") !== asked.redirect_uri) return undefined;
      const iat = Math.floor(Date.now() / 1000);
      const claims = { iss: server.url, sub: "subject", aud: asked.client_id, nonce: asked.nonce, iat, exp: iat + 600 };
      return { token_type: "Bearer", access_token: randomUUID(), id_token: idToken(claims) };
    },
  };

  const server = await serveOnLoopback(({ url, body }, response) => {
    if (url.pathname === "/authorize") {
      const asked = Object.fromEntries(url.searchParams);
      const code = randomUUID();
      authorizations.set(code, asked);
      const location = `${asked.redirect_uri}?${new URLSearchParams({ code, state: asked.state })}`;
      return response.writeHead(302, { location }).end();
    }
    const document = documents[url.pathname]?.(new URLSearchParams(body));
    return document ? response.setHeader("content-type", "application/json").end(JSON.stringify(document)) : 400;
  });
  const provider = { ...server, account: {} };
  return provider;
}
