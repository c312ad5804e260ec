// Runs a real OpenID Connect provider on loopback, where anyone signs in by typing an email address.
// Usage: node provider.mjs MODULE PORT REDIRECT_URI
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const [module, port, redirectURI] = process.argv.slice(2);
const { default: Provider } = await import(pathToFileURL(module));

const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id: "divergent", client_secret: "only-for-tests", redirect_uris: [redirectURI] }],
  pkce: { required: () => true },
  claims: { email: ["email", "email_verified"], profile: ["name"] },
  cookies: { keys: ["only for tests"] },
  features: { devInteractions: { enabled: false } }, // its pages load fonts from another site
  findAccount: (_, email) => ({
    accountId: email,
    claims: () => ({ sub: email, email, email_verified: !email.startsWith("unverified"), name: email.split("@")[0] }),
  }),
});

async function askForEmail(request, response) {
  const { params } = await provider.interactionDetails(request, response);
  if (request.method === "GET") {
    response.setHeader("Content-Type", "text/html");
    return response.end(`<link rel="icon" href="data:,"><form method="post"><input name="login"></form>`);
  }
  const accountId = new URLSearchParams(await text(request)).get("login");
  if (!accountId) return provider.interactionFinished(request, response, { error: "access_denied" });
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  return provider.interactionFinished(request, response, result);
}

const serveProvider = provider.callback();
createServer((request, response) => {
  const serve = request.url.startsWith("/interaction/") ? askForEmail : serveProvider;
  serve(request, response);
}).listen(Number(port), "127.0.0.1", () => console.log("listening"));
