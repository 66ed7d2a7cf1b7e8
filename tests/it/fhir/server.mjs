// A FHIR R4 server for the tests: Medplum's router over its store in memory, behind its validator.
// Usage: node server.mjs PORT. Each first segment of a path, as in /a/Patient, has a store of its own.

import { createServer } from "node:http";

import * as core from "@medplum/core";
import { readJson } from "@medplum/definitions";
import { FhirRouter, MemoryRepository } from "@medplum/fhir-router";

core.indexStructureDefinitionBundle(readJson("fhir/r4/profiles-types.json"));
core.indexStructureDefinitionBundle(readJson("fhir/r4/profiles-resources.json"));
core.indexSearchParameterBundle(readJson("fhir/r4/search-parameters.json"));

const router = new FhirRouter();
const stores = new Map();
/** Most bundles are sent twice, and validating takes long. */
let lastValid = "";

/** What FHIR forbids and the validator lets pass: empty values, and references that lead nowhere. */
function* faultsIn(value, path, fullUrls) {
  if (value === "" || (value && typeof value === "object" && Object.keys(value).length === 0)) {
    yield `${path} is empty`;
  } else if (path.endsWith(".reference") && !fullUrls.has(value)) {
    yield `${path} leads nowhere`;
  } else if (value && typeof value === "object") {
    for (const [key, part] of Object.entries(value))
      yield* faultsIn(part, `${path}.${key}`, fullUrls);
  }
}

function validate(bundle) {
  const fullUrls = new Set(bundle.entry.map((entry) => entry.fullUrl));
  const faults = [...faultsIn(bundle, "Bundle", fullUrls)];
  if (fullUrls.size < bundle.entry.length) faults.push("two entries have one fullUrl");
  if (faults.length > 0) throw new Error(faults.join("; "));
  core.validateResource(structuredClone(bundle));
}

async function answer(method, target, text) {
  const [, name, url] = /^\/([^/?]*)\/?(.*)$/.exec(target);
  if (!stores.has(name)) stores.set(name, new MemoryRepository());
  const store = stores.get(name);
  if (url === "$counts") {
    return [200, Object.fromEntries([...store.resources].map(([type, all]) => [type, all.size]))];
  }
  const body = text ? JSON.parse(text) : undefined;
  if (body && text !== lastValid) validate(body);
  lastValid = body ? text : lastValid;
  const request = { method, url, pathname: "", params: {}, query: {}, body };
  const [outcome, resource] = await router.handleRequest(request, store);
  return [core.getStatus(outcome), resource ?? outcome];
}

// Without keep-alive's time limit, no connection is closed just as a test uses it.
createServer({ keepAliveTimeout: 0 }, async (request, response) => {
  const text = Buffer.concat(await request.toArray()).toString();
  const [status, body] = await answer(request.method, request.url, text).catch((error) => [
    400,
    core.normalizeOperationOutcome(error),
  ]);
  response.writeHead(status, { "content-type": "application/fhir+json" });
  response.end(JSON.stringify(body));
}).listen(Number(process.argv[2]), "127.0.0.1");

process.stdin.on("end", () => process.exit()).resume();
